#pragma once

// From the commands that a person approved to rules. A prefix saves later questions but allows more
// than was seen, so one is proposed only if it is safe and covers nothing that was declined. The
// scripts are then judged again with the new rules, and whatever would still ask is listed.

#include "engine/advice/general_rules.hpp"
#include "engine/learn/proposal.hpp"

namespace vaultc::engine {

// The programs that a script starts, each without its wrappers, as far as its words are known.
struct ScriptPart {
  std::string text;  // as a verdict has it
  Words words;       // never empty
  bool is_whole = false;
};

std::vector<ScriptPart> parts_of(const std::string& script, const Engine& engine);

// For a comment: short, in backticks, and with no secret.
std::string mention_of(const std::string& script, const Engine& engine);

// Allows the commands that match no rule: by a prefix where one is safe, and else word for word.
void propose_commands(const Needs& needs, const Engine& engine, Proposal& proposal);

}  // namespace vaultc::engine
