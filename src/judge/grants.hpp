#pragma once

// What hangs on a `when`, which decides what becomes of a script that mixes it with other commands.

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::judge {

struct Grants {
  enum class Paths : std::uint8_t {
    none,
    dispensable,  // the commands have them anyway, or a scratch layer in their place
    settings,     // a tool's own, which the standard library lets it read
    needed,
  };

  Paths paths = Paths::none;
  std::vector<std::string_view> variables;  // globs
  bool hosts = false;                       // or requests, or credentials
  bool host_prompts = false;
};

// One for each of the policy's conditions, in either version of an edited policy. `idle` are the
// path rules that are known to grant nothing.
std::vector<Grants> grants_of(const policy::Policy& policy, const std::set<access::RuleId>& idle);

}  // namespace vaultc::judge
