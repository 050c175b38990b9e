#pragma once

// One `vaultc run`, from its verdict to its exit, with each step in the audit log. The caller has
// the terminal: it puts the questions to the person, and words the events.

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/advice/always.hpp"
#include "engine/engine.hpp"
#include "engine/launch/execution.hpp"
#include "engine/log/audit.hpp"
#include "engine/undo/checkpointer.hpp"

namespace vaultc::engine {

// What was said about a prompt beforehand.
enum class Consent : std::uint8_t {
  none,
  yes,       // unless the command may be a forbidden one
  approved,  // a person has seen this very command
};

// Under an agent, the terminal is the agent's own, or one on which its model types.
enum class Asking : std::uint8_t { on_terminal, never };

// For a launch whose command is a whole agent.
struct AgentSetting {
  std::vector<std::string> judged_as;  // by its plain name, wherever it is installed
  std::vector<std::pair<std::string, std::string>> variables;
  std::vector<recipe::PrivateFile> shown_files;
};

struct LaunchRequest {
  std::vector<std::string> command;  // or else
  std::optional<std::string> script;
  Consent consent = Consent::none;
  std::vector<std::uint16_t> published_ports;
  std::optional<std::string> session;
  bool watches_reading = false;  // which slows the command
  exec::Withheld withheld;
  std::vector<access::Endpoint> approved_hosts;  // a person has answered the prompt on these
  std::optional<pid_t> agent_process;            // the session ends when it exits
  bool wants_checkpoint = false;
  std::optional<AgentSetting> agent_setting;

  bool is_from_hook = false;
  std::string prelude;                    // shell text of our own, to run before the script
  std::vector<std::string> copied_files;  // into the session's /tmp, before it starts
};

struct CommandQuestion {
  std::string text;
  plan::Plan plan;  // as it would be now
  LastingRules lasting;
};

class Launch {
 public:
  // Judges the command.
  Launch(const Engine& engine, LaunchRequest request);

  const std::string& text() const { return text_; }
  const std::string& session_log_fault() const { return audit_.session_fault(); }
  const judge::Verdict& verdict() const { return verdict_; }

  void present_checkpoints_with(CheckpointPresenter presenter) {
    checkpointer_.present_with(std::move(presenter));
  }
  // Before any question. It takes one even if `--yes` has answered already.
  void answer_with_checkpoint();

  // All questions come before anything is compiled for the launch.
  Asking asking() const;
  bool needs_a_person() const;
  CommandQuestion command_question() const;
  void answer_command(Approval answer);
  bool is_permitted() const { return is_permitted_; }
  std::vector<access::RuleRef> path_questions() const;
  void answer_path(const access::RuleRef& rule, bool approved);

  // For a verdict that `is_unconfined`, in place of all that follows. Gives the `wait` status.
  int run_outside();

  // See `Execution`.
  Prepared prepare(plan::Graded graded);
  bool start();
  std::string weaker_than_hoped() const { return execution_.value().weaker_than_hoped(); }
  const exec::Entrance& entrance() const { return execution_.value().entrance(); }
  const plan::Plan& plan() const { return execution_.value().plan(); }

  // See `Supervisor::next`.
  std::optional<plan::Event> next_event(int input = -1);
  // Around a question, for a command that has the terminal to itself.
  void take_terminal() { execution_.value().sandbox().take_terminal(); }
  void return_terminal() { execution_.value().sandbox().return_terminal(); }
  // With no answer there was nobody to ask, and the connection is refused.
  void answer_host(const plan::HostQuestion& question, std::optional<bool> approved);

  // Likewise for a program that waits to start.
  void answer_start(const plan::ProgramQuestion& question, std::optional<bool> approved);

  // After `CommandEnded`. If the command left processes in its session, a forked copy of this
  // process goes on supervising them, and records what they do.
  void leave_rest_to_background();

 private:
  supervisor::StartJudging start_judging();
  // True if it is a program's question, and a checkpoint or `--yes` has answered it.
  bool answers_by_itself(const plan::Event& event);

  const Engine& engine_;
  LaunchRequest request_;
  std::string text_;
  Audit audit_;
  Checkpointer checkpointer_{engine_, audit_, text_};
  judge::Verdict verdict_;
  compile::LaunchTerms compiled_;
  bool is_permitted_ = false;
  std::optional<judge::StartJudge> start_judge_;
  std::optional<Execution> execution_;
  std::vector<plan::FileNews> early_news_;  // known before the command starts
};

}  // namespace vaultc::engine
