#pragma once

#include "engine/options.hpp"

namespace vaultc::editor {

// Speaks the Language Server Protocol on standard input and output, until the editor says `exit` or
// hangs up. Gives the exit code.
int serve(const engine::Options& options);

}  // namespace vaultc::editor
