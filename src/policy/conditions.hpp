#pragma once

// `when`: which rules take part in one launch, and the tables that they then make.

#include <cstdint>
#include <optional>
#include <vector>

#include "access/hosts.hpp"
#include "access/syscalls.hpp"
#include "access/variables.hpp"
#include "policy/policy.hpp"

namespace vaultc::policy {

// How the commands of one launch meet one `when` pattern.
enum class Fit : std::uint8_t {
  none,
  elsewhere,  // only another command of the script matches: enough for `forbidden` only
  possible,   // some reading of some command may match: enough for restrictions only
  withheld,   // as `mixed`, but the commands can do without its grants of paths
  mixed,      // some commands match as written and others do not: grants may need a prompt
  all,
};

// One for each of `Policy::conditions`; empty where there is no command.
using Conditions = std::vector<Fit>;

// The closest fit that each condition has in any of `scopes`, of which there is at least one.
Conditions together(const std::vector<Conditions>& scopes);

// The standing with which `rule` takes part, or nothing if it does not. A `mixed` fit grants,
// because the verdict that carries it is at least `prompt`.
std::optional<Standing> standing_under(const Rule& rule, When when, const Conditions& conditions);

access::Hosts hosts_under(const Policy& policy, const Conditions& conditions);
// `base` is the base profile, as `load` gives it.
access::Variables variables_under(const Policy& policy, const Policy& base,
                                  const Conditions& conditions);
access::Limits limits_under(const Policy& policy, const Conditions& conditions);
access::Syscalls syscalls_of(const Policy& policy);

}  // namespace vaultc::policy
