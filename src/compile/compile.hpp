#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compile/project_context.hpp"
#include "plan/plan.hpp"
#include "policy/conditions.hpp"
#include "policy/policy.hpp"

namespace vaultc::compile {

// What sets one launch apart from another under the same policy.
struct LaunchTerms {
  std::vector<std::string> command;
  policy::Conditions conditions;                // from the command's verdict
  std::vector<policy::Conditions> host_scopes;  // likewise
  std::vector<std::uint16_t> published_ports;
  // The summaries of the `path_questions` that a person agreed to. The other paths stay closed.
  std::set<std::string> approved_paths;
  // Real paths, at and beneath which the base profile's protections against writing are left out.
  std::vector<std::string> replaceable_files;
  // Set where scratch layers can be made: the paths that none can cover, such as mount points.
  std::optional<std::vector<std::string>> layer_obstacles;
  bool is_learning = false;  // see `Plan::is_learning`
};

// The `prompt` path rules that take part in a launch, each once.
std::vector<access::RuleRef> path_questions(const policy::Policy& policy,
                                            const policy::Conditions& conditions);

// `base` is the base profile, as `load` gives it.
plan::Plan compile(const policy::Policy& policy, const policy::Policy& base,
                   const ProjectContext& context, const LaunchTerms& launch);

}  // namespace vaultc::compile
