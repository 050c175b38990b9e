#pragma once

// From one command to a rule that will also hold for the next of its kind.

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "lint/lint.hpp"

namespace vaultc::engine {

using Words = std::vector<std::string>;

// The first words, which say what kind of command it is: `cargo build`, `npm run test`, `gofmt`.
Words stem_of(const Words& words, const Engine& engine);

// A start of the command that can be allowed; nothing where it would allow far more than it shows.
std::optional<Words> safe_prefix(const Words& words, const Engine& engine);

policy::Pattern pattern_of(const Words& words, bool is_exact);

// What `lint --strict` would first say of these lines; nothing if they pass.
std::optional<Diagnostic> first_finding(const std::string& rules, const Engine& engine);

}  // namespace vaultc::engine
