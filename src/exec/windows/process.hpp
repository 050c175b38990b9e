#pragma once

#include <span>
#include <string>

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

// From now on, Ctrl-C and closing the window end the command, and leave us time to undo.
void outlast_console_events();

// Starts `words`, whose first is a path, suspended; puts it in a job; and gives its exit code.
// Whatever it started ends with it, or with us.
DWORD run_process(const PlanFile& plan, const Handle& token, std::span<const std::string> words,
                  bool with_console);

}  // namespace vaultc::win
