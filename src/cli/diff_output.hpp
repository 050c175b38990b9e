#pragma once

#include <string>

#include "engine/policies/review.hpp"
#include "lint/diff.hpp"

namespace vaultc::cli {

std::string to_text(const lint::Difference& difference);
std::string to_json_line(const lint::Difference& difference);
// For a pull request's comment. Whatever a policy holds stays text there.
std::string to_markdown(const lint::Difference& difference);

std::string to_text(const engine::Replay& replay);
std::string to_json_line(const engine::Replay& replay);
std::string to_markdown(const engine::Replay& replay);

}  // namespace vaultc::cli
