#include "cli/event_output.hpp"

#include <sys/wait.h>

#include <csignal>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/allow_hint.hpp"
#include "cli/file_news_output.hpp"
#include "cli/output.hpp"
#include "plan/limit_events.hpp"
#include "plan/program_events.hpp"

namespace vaultc::cli {
namespace {

constexpr std::size_t most_refusals_said = 5;
constexpr std::size_t most_refusals_counted = 10'000;
constexpr std::size_t most_hosts_named = 12;
constexpr std::size_t most_programs_named = 4;

std::string_view verb_for(access::Access access) {
  switch (access) {
    case access::Access::read: return "reading";
    case access::Access::write: return "writing";
    case access::Access::execute: return "running";
    case access::Access::connect: return "connecting to";
  }
  return {};
}

bool is_agent_itself(const engine::Engine& engine) {
  const std::optional<engine::ServedAgent>& served = engine.options().served_agent;
  return served && served->own_rules;
}

}  // namespace

void EventOutput::say_refusal(const std::string& subject, const engine::Advice& advice) const {
  const std::string hint =
      advice.allowance ? allow_hint(engine_, asking_, {&*advice.allowance, 1}) : "";
  notify(format_text("refused {}: {}{}{}", subject, advice.reason, hint.empty() ? "" : "; " + hint,
                     advice.remedy.empty() ? "" : "; to permit it: " + advice.remedy));
}

void EventOutput::say_if_new(const Refusal& refusal, Groups& groups) {
  const bool is_full = groups.size() == most_refusals_counted;
  const bool is_new = is_full || groups.insert(refusal.advice.group).second;
  if (!is_new) return;
  if (says_all_ || groups.size() <= most_refusals_said) {
    say_refusal(refusal.subject, refusal.advice);
  } else if (!std::exchange(has_said_there_are_more_, true)) {
    // The count comes at the end, which for a server is far off.
    notify("more is being refused, and will only be counted");
  }
}

void EventOutput::count_the_rest(const Groups& groups, std::string_view what) const {
  if (says_all_ || groups.size() <= most_refusals_said) return;
  notify(format_text("and {}{} more {}; --explain shows them all",
                     groups.size() == most_refusals_counted ? "at least " : "",
                     groups.size() - most_refusals_said, what));
}

void EventOutput::name_the_agents_hosts() const {
  if (agents_hosts_.empty()) return;
  notify(format_text("the agent itself was refused {}; see `vaultc log --refused --session {}`",
                     join(std::vector(agents_hosts_.begin(), agents_hosts_.end()), ", "),
                     shell_quote(engine_.options().session.value_or(""))));
}

void EventOutput::weigh(Refusal refusal, Groups& groups) {
  using Weight = engine::Advice::Weight;
  if (refusal.advice.weight == Weight::probe) return;
  if (is_agent_itself(engine_)) {
    refusal.advice =
        for_agent_itself(std::move(refusal.advice), engine_.options().served_agent.value().name);
    // The host of its model must not be crowded out by the files that it tried first.
    if (&groups == &hosts_ && !says_all_) {
      if (agents_hosts_.size() < most_hosts_named && agents_hosts_.insert(refusal.subject).second)
        doubtful_.insert(doubtful_.begin(), std::move(refusal));
      return;
    }
  }
  if (refusal.advice.weight == Weight::refusal || says_all_) {
    say_if_new(refusal, groups);
  } else if (doubtful_.size() < most_refusals_said) {
    doubtful_.push_back(std::move(refusal));
  }
}

void EventOutput::say(const plan::PathRefused& refused) {
  weigh({.subject = format_text("{} {}", verb_for(refused.access), refused.path),
         .advice = adviser_.on(refused)},
        others_);
}

void EventOutput::say(const plan::CallRefused& refused) {
  weigh({.subject = "the system call " + refused.name, .advice = adviser_.on(refused)}, others_);
}

void EventOutput::say(const plan::HostRefused& refused) {
  using Cause = plan::HostRefused::Cause;
  const Refusal refusal{.subject = subject_of(refused), .advice = adviser_.on(refused)};
  if (refused.cause == Cause::gateway_failed || refused.cause == Cause::too_many_to_report) {
    say_refusal(refusal.subject, refusal.advice);
  } else {
    weigh(refusal, hosts_);
  }
}

void EventOutput::say(const plan::ProgramRefused& refused) {
  const std::string subject = subject_of(refused);
  say_if_new({.subject = subject, .advice = {.reason = reason_of(refused), .group = subject}},
             programs_);
}

void EventOutput::say(const plan::RequestRefused& refused) {
  const std::string reason = reason_of(refused);
  say_if_new({.subject = subject_of(refused),
              .advice = {.reason = reason, .group = refused.host.text() + reason}},
             hosts_);
}

void EventOutput::say(const plan::CredentialUsed& used) const {
  if (says_all_)
    notify(format_text("sent the secret of {} to {}", used.rule.place, used.host.text()));
}

void EventOutput::say(const plan::FileNews& news) const { notify(text_of(news)); }

void EventOutput::say(const plan::LimitReached& reached) const { notify(text_of(reached)); }

void EventOutput::say(const plan::CommandEnded& ended) {
  if (WIFEXITED(ended.wait_status) && WEXITSTATUS(ended.wait_status) != 0) {
    for (const Refusal& refusal : doubtful_) say_if_new(refusal, others_);
  }
  name_the_agents_hosts();
  count_the_rest(others_, "kinds of refusal");
  count_the_rest(programs_, "refused programs");
  count_the_rest(hosts_, "refused hosts");
  if (ended.lost_its_session) notify("the command was killed, because its session has ended");
  if (WIFSIGNALED(ended.wait_status) && WTERMSIG(ended.wait_status) == SIGSYS)
    notify("the command was killed for a system call that the policy does not list");
  // A command that was interrupted had no chance to tidy up.
  if (ended.ended_with_it.empty() || WIFSIGNALED(ended.wait_status) || is_agent_itself(engine_))
    return;
  const std::set<std::string> distinct(ended.ended_with_it.begin(), ended.ended_with_it.end());
  std::vector<std::string> names(distinct.begin(), distinct.end());
  if (names.size() > most_programs_named) {
    names.resize(most_programs_named);
    names.emplace_back("...");
  }
  notify(
      format_text("ended what the command left running ({}); to keep it, run with --session NAME",
                  join(names, ", ")));
}

}  // namespace vaultc::cli
