#pragma once

#include <string>

#include "lint/diff.hpp"

namespace vaultc::cli {

std::string to_text(const lint::Difference& difference);
std::string to_json_line(const lint::Difference& difference);

}  // namespace vaultc::cli
