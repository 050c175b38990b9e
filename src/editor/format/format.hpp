#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace vaultc::editor {

struct Formatted {
  std::optional<std::string> text;  // unset exactly if there are errors
  std::vector<Diagnostic> errors;   // none quotes a line that holds a token
};

// The text in the one style. It has been parsed again, and has the same tree and comments.
Formatted format(const Source& source);

}  // namespace vaultc::editor
