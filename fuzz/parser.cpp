#include "parser/parser.hpp"

#include <cstddef>
#include <cstdint>

#include "base/diagnostic.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const vaultc::Source source("fuzz.star", std::string(data, data + size));
  try {
    for (vaultc::parser::Parser parser(source); !parser.next().empty();) continue;
  } catch (const vaultc::Error& error) {
    render(error.diagnostic());
  }
  return 0;
}
