#include "engine/policies/lint_settings.hpp"

#include "compile/compile.hpp"
#include "engine/policies/targets.hpp"
#include "engine/workspace.hpp"

namespace vaultc::engine {

lint::Settings lint_settings(Options options, const std::optional<std::string>& target_name) {
  lint::Settings settings{.context = find_context(options)};
  if (!target_name) return settings;
  const Target target = target_named(*target_name);
  options.platform = platform_of(target);
  settings.target = *target_name;
  settings.is_for_codex = target == Target::codex;
  settings.fidelity = [context = foreign_context(options), target](const policy::Policy& policy) {
    const compile::LaunchTerms every_rule{
        .conditions = policy::Conditions(policy.conditions.size(), policy::Fit::all)};
    constexpr bool with_allows = true;
    return whole_fidelity(target,
                          compile::compile(policy, load::base_profile(), context, every_rule),
                          policy, with_allows);
  };
  return settings;
}

}  // namespace vaultc::engine
