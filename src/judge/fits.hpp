#pragma once

// How a script's commands meet each `when`, and what follows where only some of them do.

#include <string>
#include <vector>

#include "judge/decisions.hpp"

namespace vaultc::judge {

// `verdict` is that of `trace`. This gives it its conditions and host scopes. The result is
// the absolute paths named by commands that were not counted against a grant of paths.
std::vector<std::string> fit_conditions(Verdict& verdict, const Trace& trace, bool has_doubt,
                                        const PreparedPolicy& prepared,
                                        const Surroundings& surroundings,
                                        const Circumstances& circumstances);

}  // namespace vaultc::judge
