#pragma once

// The builtins that a policy's `test_*` functions call.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "eval/interpreter.hpp"

namespace vaultc::load {

struct Question {
  enum class Kind : std::uint8_t { command, child, script, host, request, path };

  Kind kind = Kind::command;
  std::vector<std::string> words;  // one, except for a command or a child
  access::Access access = access::Access::read;
  std::vector<std::string> during;  // the command whose `when` rules apply, but for a command
};

struct Answer {
  access::Decision decision = access::Decision::forbidden;
  std::string explanation;
};

using Oracle = std::function<Answer(const Question&)>;

// `oracle` is unset except while a test runs.
void define_assertions(eval::Interpreter& interpreter, const Oracle& oracle);

}  // namespace vaultc::load
