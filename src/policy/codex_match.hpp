#pragma once

// Codex's own matching: literal, by position, and with every match reported.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::policy {

struct CodexMatch {
  const CommandRule* rule = nullptr;
  std::vector<std::string> prefix;
  std::string resolved_program;  // empty unless it matched by base name
};

// `resolve_from` is the folder that relative programs are in; empty turns resolution off.
std::vector<CodexMatch> match_as_codex(std::span<const CommandRule> rules,
                                       const Executables& executables,
                                       std::vector<std::string> words,
                                       const std::string& resolve_from, const std::string& home);

// The strictest of theirs; nothing if there is no match.
std::optional<Decision> decision_of(std::span<const CodexMatch> matches);

}  // namespace vaultc::policy
