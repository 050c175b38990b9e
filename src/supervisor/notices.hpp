#pragma once

// Answers a command's system calls. It has two aims: a protected name that no mount can hold fails
// in the command that tries to take it, and what the sandbox refuses is reported at once.

#include <optional>
#include <set>
#include <string>

#include "exec/common/listener.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"
#include "supervisor/git/git_work.hpp"
#include "supervisor/network.hpp"
#include "supervisor/suspicion.hpp"

namespace vaultc::supervisor {

class Notices {
 public:
  Notices(const plan::Plan& plan, exec::Listener& listener, Network& network)
      : plan_(plan),
        listener_(listener),
        network_(network),
        suspicion_(listener),
        git_(plan, suspicion_.deeds()) {}

  // Answers the call that is waiting, and gives what there is to report of it.
  std::optional<plan::Event> answer(const exec::Call& call);

  Suspicion& suspicion() { return suspicion_; }

 private:
  std::optional<plan::Event> refuse_call(const exec::Call& call);
  std::optional<plan::Event> explain_use(const exec::Call& call, access::Access access);
  std::optional<plan::Event> answer_change(const exec::Call& call);
  std::optional<plan::Event> conclude_git_work(const exec::Call& call, const exec::Found& target,
                                               const GitWork::Outcome& outcome);
  std::optional<plan::Event> refuse_change(const exec::Call& call, plan::PathRefused refused);
  void note_later_files(const exec::Call& call, const exec::Found& target, FileKind kind);
  // False if this has been told, or too much else has.
  bool take_turn_to_tell(const std::string& path, const std::string& detail);
  // Leaves it for the next sweep to report, unless it has been.
  void tell(plan::FileNews news);
  void expect_outcome(const exec::Call& call, const exec::Found& target, bool should_work);

  // The refusal that putting a `kind` at `target`, or removing what is there, must meet.
  std::optional<plan::PathRefused> guard_against(const exec::Found& target, FileKind kind) const;
  std::optional<plan::PathRefused> guard_against_moving(const exec::Call& call,
                                                        const exec::Found& from,
                                                        const exec::Found& to) const;
  // What the mounts and Landlock will refuse.
  std::optional<plan::PathRefused> refusal_of(const exec::Found& target,
                                              access::Access access) const;
  std::optional<plan::Event> if_learning(plan::PathUsed used);
  std::optional<plan::Event> if_new(std::optional<plan::PathRefused> refused);

  const plan::Plan& plan_;
  exec::Listener& listener_;
  Network& network_;
  Suspicion suspicion_;
  GitWork git_;
  std::set<std::pair<std::string, std::string>> told_;
  std::set<std::pair<std::string, access::Access>> reported_paths_;
  std::set<std::string_view> reported_calls_;
};

}  // namespace vaultc::supervisor
