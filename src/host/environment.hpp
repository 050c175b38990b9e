#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::host {

// Nothing if it is unset or empty.
std::optional<std::string> variable(std::string_view name);

// Every variable, as "NAME=value".
std::vector<std::string> environment();

// A set of variables as data, for code that must not depend on the process's own.
struct Environment {
  std::vector<std::string> entries;  // "NAME=value"

  static Environment of_process() { return {.entries = environment()}; }
  // Nothing if it is unset or empty.
  std::optional<std::string> value(std::string_view name) const;
  // From `HOME`; throws if that is not an absolute path.
  std::string home_folder() const;
};

// For a process that is about to exec.
void replace_environment(char** entries);

std::string current_folder();
// The process's own; see `Environment::home_folder`.
std::string home_folder();
// The running program's own file.
std::string own_program();

}  // namespace vaultc::host
