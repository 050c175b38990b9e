#pragma once

// The work of judging one launch. `script_walk.cpp` finds the commands, `command_rules.cpp` holds
// each against the rules, `shell_state.cpp` follows what they change in the shell, and
// `resources.cpp` checks the paths and hosts that they name, once `when` is settled.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "judge/folders.hpp"
#include "judge/judge.hpp"
#include "judge/rule_index.hpp"
#include "programs/wrappers.hpp"

namespace vaultc::judge {

// What stays the same from one launch to the next.
struct Court {
  const Policy& policy;
  const Programs& programs;
  Surroundings surroundings;
  RuleIndex index;
  access::Fallback fallback;
  bool forbids_something = false;
};

class Trial {
 public:
  explicit Trial(const Court& court);

  void add_command(std::span<const std::string> words);
  void add_script(std::string_view text);
  Verdict conclude() &&;

 private:
  // What the commands around one pass down to it.
  struct Frame {
    shell::Dialect dialect = shell::Dialect::bash;
    const CommandRule* spelt_by = nullptr;  // an allow that spells the whole enclosing script
    bool tainted = false;                   // behind something that no allow holds through
    bool certain = true;                    // it runs, once, in the shell that the rest runs in
    int depth = 0;
    std::size_t ways = 1;  // of reading the wrappers around it, each of which is followed
  };

  struct Outcome {
    Folders succeeded;
    Folders failed;
  };

  // One command as the user sees it, through all of its wrappers.
  struct Case {
    std::size_t index = 0;  // in the verdict
    access::Join join;
    std::vector<const CommandRule*> allows;
    std::vector<Fit> fits;       // for each condition: none, possible or all
    bool is_outermost = true;    // no wrapper has been looked through yet
    bool needs_no_rule = false;  // it runs no program of its own
    bool is_incidental = false;  // and counts for nothing in `when`
    std::optional<Folders> moved;
  };

  struct PathUse {
    std::size_t index = 0;
    Word path;
    access::Access access = access::Access::read;
    Folders folders;
    bool is_operand = false;
  };

  // In script_walk.cpp.
  Outcome walk_script(std::string_view text, const Frame& frame, const Folders& folders);
  Outcome walk(const shell::Node& node, Frame frame, const Folders& folders);
  Outcome walk_in_order(const shell::Node& node, Frame frame, const Folders& folders);
  Outcome walk_unordered(const shell::Node& node, const Frame& frame, const Folders& folders);
  std::size_t open_verdict(std::string_view text);
  void add_reason(std::size_t index, Reason reason);
  void doubt(std::size_t index, std::string reason);

  // In command_rules.cpp.
  Outcome judge(const shell::Command& command, Frame frame, const Folders& folders);
  void judge_layer(Case& current, const shell::Command& layer, Frame frame, const Folders& folders);
  void apply_rule(Case& current, const CommandRule& rule, Match match, std::string message);
  void apply_rules(Case& current, const Invocation& invocation, const Frame& frame);
  void apply_spelt_assignments(Case& current, const shell::Command& layer, const Frame& frame);
  void follow(Case& current, Launched launched, const shell::Command& outer, Frame frame,
              Folders folders);
  void close(Case& current, const Frame& frame);
  void settle_conditions();

  // In shell_state.cpp.
  bool are_harmless(Case& current, std::span<const shell::Assignment> assignments);
  bool set_variable(Case& current, const shell::Assignment& assignment, bool exported);
  void apply_effect(Case& current, const Invocation& invocation, Frame& frame,
                    const Folders& folders);
  void note_hidden_names(Case& current, const Invocation& invocation);
  void note_array_text(Case& current, const Reading& reading);
  void check_evaluated_variables();

  // In resources.cpp.
  void note_resources(std::size_t index, const Invocation& invocation, const Folders& folders);
  void check_paths();
  void check_path(const PathUse& use);
  void check_known_path(const PathUse& use, const std::string& path);
  void check_remotes();

  const Court& court_;
  Verdict verdict_;
  std::size_t text_budget_;
  std::vector<std::size_t> matching_;  // for each condition, how many commands surely match
  std::size_t counted_commands_ = 0;

  std::set<std::string, std::less<>> functions_;
  std::set<std::string, std::less<>> text_variables_;  // set to something that may not be a number
  std::set<std::string, std::less<>>
      unseen_variables_;  // set to something that may hold a subscript
  std::set<std::string, std::less<>> arrays_;
  std::set<std::string, std::less<>> evaluated_;
  std::set<std::string, std::less<>>
      possible_names_;  // given to `test` or `printf`, perhaps after `-v`
  std::size_t moves_ = 0;

  std::vector<PathUse> paths_;
  std::vector<std::pair<std::size_t, std::size_t>> deferred_paths_;  // ranges used in functions
  std::vector<std::pair<std::size_t, std::optional<access::Endpoint>>> remotes_;
};

}  // namespace vaultc::judge
