#pragma once

// Grades for the rules that `run` itself carries out: `children`, `undoable`, `unconfined_rule` and
// `publish_port`.

#include <optional>

#include "backends/recipe/abilities.hpp"

namespace vaultc::recipe {

// Without `run`, the grades are those of an exported artifact, which has no vaultc beside it.
plan::FidelityReport grade_run_rules(const plan::Plan& plan, const std::optional<Abilities>& run);

}  // namespace vaultc::recipe
