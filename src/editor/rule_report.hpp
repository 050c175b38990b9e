#pragma once

#include <cstdint>
#include <string>

#include "editor/evaluation.hpp"

namespace vaultc::editor {

// Markdown on the rules that the call at `offset` makes: commands that each matches, with what the
// file decides for them, and each platform's grade. Empty if it makes none, or the file has errors.
std::string report_rules_at(const Evaluation& evaluation, std::uint32_t offset);

}  // namespace vaultc::editor
