#pragma once

// The builtins that make rules.

#include <map>
#include <string>
#include <vector>

#include "eval/interpreter.hpp"
#include "policy/policy.hpp"

namespace vaultc::load {

inline constexpr std::size_t rule_limit = 250'000;
inline constexpr std::size_t pattern_length_limit = 1000;

// A `match` or `not_match` example. It waits until its file has finished.
struct Example {
  std::size_t rule = 0;  // in `Policy::commands`
  std::vector<std::string> words;
  bool should_match = true;
  Span span;
};

// A policy being made.
struct Draft {
  policy::Policy policy;
  policy::Standing standing = policy::Standing::trusted;  // of the file being run
  bool is_closed = false;                                 // while tests run
  bool last_executable_wins = false;                      // as in Codex
  std::vector<Example> examples;
  std::map<std::string, std::size_t> condition_indices;
};

struct Argument;

// What every builtin that makes a rule starts with. Either argument may be absent.
policy::Rule begin_rule(Draft& draft, const eval::Call& call, const Argument& decision,
                        const Argument& justification);
policy::When condition(Draft& draft, const Argument& when);

void define_rule_builtins(eval::Interpreter& interpreter, Draft& draft);

}  // namespace vaultc::load
