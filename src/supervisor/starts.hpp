#pragma once

// Answers each `execve` and `execveat` as the judge decides, and keeps each process's lineage.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/recipe/recipe.hpp"
#include "exec/common/listener.hpp"
#include "judge/starts.hpp"
#include "plan/events.hpp"

namespace vaultc::supervisor {

struct StartJudging {
  judge::StartJudge* judge = nullptr;  // null where no start is judged
  bool begins_with_our_shell = false;  // that runs the script, and is not itself judged
  bool explains_refusals = false;      // of the sandbox's, for the programs that are permitted
};

class Starts {
 public:
  // Each argument must outlive this.
  Starts(StartJudging judging, const plan::Plan& plan, const recipe::Recipe& recipe,
         exec::Listener& listener);

  // For a call of the kind `execute`. False if it may go on, but is left for the caller to explain.
  bool answer_call(const exec::Call& call);
  // With no answer there was nobody to ask.
  void answer(plan::QuestionId question, std::optional<bool> approved);
  std::vector<plan::Event> take_events() { return std::exchange(events_, {}); }

  // An index into the Plan's host scopes, or 0 if it has none.
  std::uint32_t scope_of(const exec::Call& call) const;

 private:
  using Cause = plan::ProgramRefused::Cause;

  struct OpenQuestion {
    std::string command;
    std::vector<judge::AskedCommand> asked;
    std::vector<exec::Call> waiting;
  };

  // If not, the call has been refused, or waits for a person.
  bool permits(const exec::Call& call);
  // False if the call has been refused, since its process could not be tagged.
  bool goes_on_as(const exec::Call& call, const judge::Lineage& before,
                  const judge::Lineage& after);
  judge::StartVerdict judge(const exec::Call& call, exec::Starting starting,
                            const judge::Lineage& lineage) const;
  void ask(const exec::Call& call, plan::ProgramQuestion question, judge::StartVerdict verdict);
  void refuse(const exec::Call& call, plan::ProgramRefused refused);

  StartJudging judging_;
  const plan::Plan& plan_;
  exec::Listener& listener_;
  std::string search_path_;  // the launch's PATH
  std::vector<plan::Event> events_;
  std::map<plan::QuestionId, OpenQuestion> questions_;
  plan::QuestionId last_question_ = 0;
  std::map<std::string, Cause> unapproved_;  // by command
  std::set<std::string> reported_;
};

}  // namespace vaultc::supervisor
