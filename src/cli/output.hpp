#pragma once

#include <string_view>

#include "base/diagnostic.hpp"

namespace vaultc::cli {

// To standard output, buffered. `main` flushes, and fails if anything could not be written.
void print(std::string_view text);
void flush_output();

// To standard error.
void print_error(std::string_view text);
void report(const Diagnostic& diagnostic);

}  // namespace vaultc::cli
