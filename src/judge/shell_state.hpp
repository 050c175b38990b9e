#pragma once

// What a script's commands change in the shell that runs them: variables, options and functions.

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "judge/trace.hpp"

namespace vaultc::judge {

struct BuiltinResult {
  programs::Effect effect = programs::Effect::not_builtin;
  bool is_harmless = false;  // the later commands still mean what they say
  bool taints = false;       // it sets a variable that changes what programs do
};

class ShellState {
 public:
  using Names = std::set<std::string, std::less<>>;

  void note_script(const shell::Script& script);
  // Assignments that last for one command. True if an allow holds behind them.
  bool pass_to_command(std::span<const shell::Assignment> assignments, Doubts& doubts);
  // One that lasts. True if the later commands still mean what they say.
  bool assign(const shell::Assignment& assignment, Doubts& doubts, bool is_exported = false);
  BuiltinResult run(const programs::Invocation& invocation, Doubts& doubts);

  // To anything but a number.
  bool has_set(std::string_view name) const { return text_variables_.contains(name); }
  // Set it to anything, or unset it.
  bool has_touched_tmpdir() const { return has_assigned_tmpdir_ || has_set("TMPDIR"); }
  // Names with their doubts. Ask at the end: a loop may use a variable before the line that sets
  // it.
  std::vector<std::pair<std::string, std::string>> doubts_about_variables() const;

  Names functions;

 private:
  void assign_named(const shell::Word& word, bool is_exported, BuiltinResult& result,
                    Doubts& doubts);
  void assign_operands(const programs::Invocation& invocation, BuiltinResult& result,
                       Doubts& doubts);
  void note_hidden_names(const programs::Invocation& invocation, Doubts& doubts);
  void note_array_text(const programs::Reading& reading, Doubts& doubts);

  Names text_variables_;       // set to something that may not be a number
  Names subscript_variables_;  // set to something that may hold a subscript
  Names arrays_;
  Names evaluated_;       // used in arithmetic
  Names possible_names_;  // given to `test` or `printf`, perhaps after `-v`
  bool has_assigned_tmpdir_ = false;
};

}  // namespace vaultc::judge
