#pragma once

// `vaultc allow`. An allowance becomes rules in a copy of the policy: a grant, and an exception on
// each `prompt` in its way. So the judge, the back ends and the gateway need know nothing of it,
// and a written `forbidden` outranks it as it does any grant.
//
// A grant would also lift any protection that it names. Those that must hold are checked for when
// the allowance is made, and again whenever it is used: the policy or a link may have changed.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compile/project_context.hpp"
#include "policy/policy.hpp"
#include "supervisor/session/allowances.hpp"

namespace vaultc::engine {

class Engine;
class PathKinds;

using supervisor::Allowance;

// From the value of an option. Throws if it is malformed.
Allowance parse_allowance(Allowance::Kind kind, std::string_view value,
                          const compile::ProjectContext& context);

// Why it cannot be given, as in "it is forbidden by rules.star:4"; empty if it can.
std::string obstacle_to(const Allowance& allowance, const access::Files& files);
std::string obstacle_to(const Allowance& allowance, const access::Hosts& hosts);
std::string obstacle_to(const Allowance& allowance, const Engine& engine);

// The one to offer for a refused use of the real path `path`, if any should be.
std::optional<Allowance> narrowest_allowance(const std::string& path, bool writes,
                                             const access::Files& files, const PathKinds& kinds);

policy::Policy widened(policy::Policy policy, std::span<const Allowance> allowances,
                       const compile::ProjectContext& context);
bool is_allowance(const access::RuleInfo& rule);

// For allowances that have no obstacle. Starts the session if it must, and then gives true.
bool widen_session(const Engine& engine, const std::string& session,
                   std::span<const Allowance> allowances, std::optional<pid_t> agent_process = {});

struct Widening {
  std::optional<Allowance> refused;  // if one has an obstacle, none is given
  std::string obstacle;
  bool has_started_session = false;
};

// For allowances that a person has typed, and nothing has checked yet.
Widening widen_if_permitted(const Engine& engine, const std::string& session,
                            std::span<const Allowance> allowances);

// The options that ask for them, quoted for a shell.
std::string text_of(std::span<const Allowance> allowances);

}  // namespace vaultc::engine
