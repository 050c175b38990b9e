#pragma once

// A launch's events, as lines on standard error.

#include <set>
#include <string>
#include <vector>

#include "engine/advice/advice.hpp"
#include "engine/launch/launch.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::cli {

// Refusals with the same way forward are said once. Only the first few are, of hosts and of the
// rest, so that neither crowds the other out; the others are counted. A whole agent tries much in
// passing, so its own refusals are said only if it fails; otherwise one line names the hosts.
class EventOutput {
 public:
  EventOutput(const engine::Engine& engine, const plan::Plan& plan, engine::Asking asking,
              bool says_all)
      : engine_(engine),
        asking_(asking),
        adviser_(plan, engine.options().environment),
        says_all_(says_all) {}

  void say(const plan::PathRefused& refused);
  void say(const plan::CallRefused& refused);
  void say(const plan::HostRefused& refused);
  void say(const plan::ProgramRefused& refused);
  void say(const plan::PathUsed& /*used*/) const {}        // only learnt from
  void say(const plan::HostReached& /*reached*/) const {}  // only logged
  void say(const plan::RequestRefused& refused);
  void say(const plan::CredentialUsed& used) const;
  void say(const plan::FileNews& news) const;
  void say(const plan::LimitReached& reached) const;
  void say(const plan::CommandEnded& ended);

 private:
  using Groups = std::set<std::string>;

  struct Refusal {
    std::string subject;
    engine::Advice advice;
  };

  void say_refusal(const std::string& subject, const engine::Advice& advice) const;
  void weigh(Refusal refusal, Groups& groups);
  void say_if_new(const Refusal& refusal, Groups& groups);
  void name_the_agents_hosts() const;
  void count_the_rest(const Groups& groups, std::string_view what) const;

  const engine::Engine& engine_;
  engine::Asking asking_;
  engine::Adviser adviser_;
  bool says_all_;
  Groups agents_hosts_;
  Groups hosts_;
  Groups programs_;
  Groups others_;
  std::vector<Refusal> doubtful_;  // said if the command fails
  bool has_said_there_are_more_ = false;
};

}  // namespace vaultc::cli
