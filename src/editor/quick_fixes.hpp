#pragma once

#include <string>
#include <vector>

#include "editor/edit.hpp"
#include "editor/evaluation.hpp"

namespace vaultc::editor {

struct QuickFix {
  std::string title;
  Edit edit;
};

// The best first. One that removes or hides something is offered only if it changes no decision.
std::vector<QuickFix> quick_fixes(const Evaluation& evaluation, const Problem& problem);

}  // namespace vaultc::editor
