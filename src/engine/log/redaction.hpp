#pragma once

// Keeps the values of hidden variables, and whatever looks like a token, out of what is written
// down.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/variables.hpp"
#include "host/environment.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {

class Redactor {
 public:
  Redactor() = default;
  // The user's shell may have put a hidden value into `command`, or the command may set one. The
  // policy and the environment must outlive this.
  Redactor(const policy::Policy& policy, const host::Environment& environment,
           std::string_view command);

  std::string redacted(std::string text) const;

 private:
  bool is_hidden(std::string_view name) const;

  const policy::Policy* policy_ = nullptr;
  const host::Environment* environment_ = nullptr;
  std::vector<std::string> set_by_command_;  // hidden values
  mutable std::optional<access::Variables> variables_;
};

}  // namespace vaultc::engine
