#pragma once

// Keeps the values of hidden variables, and whatever looks like a token, out of what is written
// down.

#include <string>
#include <string_view>
#include <vector>

#include "host/environment.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {

class Redactor {
 public:
  Redactor() = default;
  // The user's shell may have put a hidden value into `command`, or the command may set one.
  Redactor(const policy::Policy& policy, const host::Environment& environment,
           std::string_view command);

  std::string redacted(std::string text) const;

 private:
  std::vector<std::string> secrets_;  // longest first, since one may hold another
};

}  // namespace vaultc::engine
