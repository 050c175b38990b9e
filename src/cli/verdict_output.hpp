#pragma once

// Decisions as text and as JSON.

#include <string>

#include "judge/verdict.hpp"

namespace vaultc::cli {

// 0 allow, 1 forbidden, 3 prompt.
int exit_code_of(access::Decision decision);

// The decision on a line of its own, then each reason.
std::string to_text(const judge::Verdict& verdict);
std::string to_text(const access::Ruling& ruling);
std::string reasons_text(const judge::Verdict& verdict);
// One line.
std::string to_json_line(const judge::Verdict& verdict);
std::string to_json_line(const access::Ruling& ruling);

}  // namespace vaultc::cli
