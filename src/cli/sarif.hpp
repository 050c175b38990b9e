#pragma once

#include <span>
#include <string>

#include "lint/lint.hpp"

namespace vaultc::cli {

// SARIF 2.1.0. A file inside `root` is named from there, as code scanning needs.
std::string to_sarif(std::span<const lint::Finding> findings, const std::string& root);

}  // namespace vaultc::cli
