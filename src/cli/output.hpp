#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/json_fwd.hpp"

namespace vaultc::cli {

// To standard output, buffered.
void print(std::string_view text);
void print_json(const Json& value);
// False if anything could not be written.
bool flush_output();

// To standard error.
void print_error(std::string_view text);
void notify(std::string_view message);  // "vaultc: MESSAGE", made safe for a terminal
void report(const Diagnostic& diagnostic);

Json to_json(const Diagnostic& diagnostic);
std::string error_json(const Diagnostic& diagnostic);

// Keeps what is printed to standard error meanwhile, and prints it at its own end.
class HeldErrors {
 public:
  explicit HeldErrors(bool holds);
  HeldErrors(const HeldErrors&) = delete;
  ~HeldErrors();
};

}  // namespace vaultc::cli
