#pragma once

// A launch's questions, put to the person at the terminal.

#include <deque>
#include <optional>
#include <variant>

#include "engine/launch/launch.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {

// False if there is no terminal to ask on.
bool ask_about_command(const engine::Engine& engine, engine::Launch& launch);
void ask_about_paths(engine::Launch& launch);

// These come while the command runs, so they are asked one at a time, and nothing waits for them.
class LateQuestions {
 public:
  using Question = std::variant<plan::HostQuestion, plan::ProgramQuestion>;

  explicit LateQuestions(engine::Launch& launch);

  void add(Question question);
  // Where an answer will arrive; -1 if no question is open.
  int input() const { return open_ ? open_->input() : -1; }
  void take_answer_if_any();

 private:
  void ask_next();
  void answer(const Question& question, std::optional<bool> approved);

  engine::Launch& launch_;
  // Opened early: the gateway may later hold more descriptors than `select` can name.
  std::optional<host::Terminal> terminal_;
  std::deque<Question> waiting_;  // the first is the open one
  std::optional<host::OpenQuestion> open_;
};

}  // namespace vaultc::cli
