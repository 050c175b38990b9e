#pragma once

// For the programs that write constant tables while vaultc is built; see `vaultc_tables`.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace vaultc {

// A C++ literal with exactly these bytes.
inline std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, c) : format_text("\\{:03o}", c & 0xFF);
  }
  return literal + "\"";
}

// Writes what `make` gives to `path`, or prints what it throws. The result is an exit code.
inline int write_tables(const char* path, const std::function<std::string()>& make) {
  try {
    const std::string tables = make();
    std::ofstream output(path);
    return (output << tables).flush() ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const Error& error) {
    std::fputs(render(error.diagnostic()).c_str(), stderr);
    return EXIT_FAILURE;
  }
}

}  // namespace vaultc
