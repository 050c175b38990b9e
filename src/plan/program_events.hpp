#pragma once

// The words for what is decided about a program as it starts. All are safe to show on a terminal.

#include <string>

#include "plan/events.hpp"

namespace vaultc::plan {

// The parts of "refused SUBJECT: REASON". The reason has the justification and the way forward.
std::string subject_of(const ProgramRefused& refused);
std::string reason_of(const ProgramRefused& refused);

// "let this command start `rm -r build` (PLACE)?"
std::string wording_of(const ProgramQuestion& question);

}  // namespace vaultc::plan
