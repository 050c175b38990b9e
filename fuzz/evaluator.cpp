#include <cstddef>
#include <cstdint>

#include "load/loader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    // The folder does not exist, so only the standard library can be loaded.
    vaultc::load::load_text("/no-such-folder/fuzz.star", std::string(data, data + size),
                            {.print = [](std::string_view) {}});
  } catch (const vaultc::Error& error) {
    render(error.diagnostic());
  }
  return 0;
}
