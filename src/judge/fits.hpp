#pragma once

// How a script's commands meet each `when`, and what follows where only some of them do.

#include <cstddef>
#include <vector>

#include "judge/decisions.hpp"

namespace vaultc::judge {

struct Fitting {
  // For each command, an index into the verdict's host scopes. Empty if it has none.
  std::vector<std::size_t> scopes;
  // Absolute. They are named by commands that were not counted against a grant of paths.
  std::vector<std::string> bystanders_paths;
};

// `verdict` is that of `trace`. This gives it its conditions and host scopes.
Fitting fit_conditions(Verdict& verdict, const Trace& trace, bool has_doubt,
                       const PreparedPolicy& prepared, const Circumstances& circumstances);

}  // namespace vaultc::judge
