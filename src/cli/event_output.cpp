#include "cli/event_output.hpp"

#include <sys/wait.h>

#include <csignal>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/file_news_output.hpp"
#include "cli/output.hpp"
#include "engine/advice.hpp"

namespace vaultc::cli {
namespace {

constexpr std::size_t most_refusals_said = 5;
constexpr std::size_t most_programs_named = 4;

void say_refusal(const std::string& subject, const std::string& reason, const std::string& remedy) {
  notify(format_text("refused {}: {}{}", subject, reason,
                     remedy.empty() ? "" : "; to permit it: " + remedy));
}

std::string_view verb_for(access::Access access) {
  switch (access) {
    case access::Access::read: return "reading";
    case access::Access::write: return "writing";
    case access::Access::execute: return "running";
    case access::Access::connect: return "connecting to";
  }
  return {};
}

std::string reason_for(const access::RuleRef& rule) {
  if (!rule) return "no rule grants it";
  return rule->is_written() ? "it is restricted by " + rule->place()
                            : "the base profile protects it";
}

}  // namespace

void EventOutput::say_if_new(const std::string& subject, const std::string& reason,
                             const std::string& remedy) {
  const bool is_new = groups_.insert(remedy.empty() ? reason : remedy).second;
  if (is_new && (says_all_ || groups_.size() <= most_refusals_said))
    say_refusal(subject, reason, remedy);
}

void EventOutput::say(const plan::PathRefused& refused) {
  const engine::Advice advice = engine::advice_on(refused, plan_);
  if (advice.is_worth_saying)
    say_if_new(format_text("{} {}", verb_for(refused.access), refused.path),
               reason_for(refused.rule), advice.remedy);
}

void EventOutput::say(const plan::CallRefused& refused) {
  const engine::Advice advice = engine::advice_on(refused);
  if (advice.is_worth_saying)
    say_if_new("the system call " + refused.name,
               refused.rule ? "it is forbidden by " + refused.rule->place()
                            : "the base profile leaves it out",
               advice.remedy);
}

void EventOutput::say(const plan::HostRefused& refused) const {
  say_refusal(subject_of(refused), reason_of(refused), remedy_of(refused));
}

void EventOutput::say(const plan::FileNews& news) const { notify(text_of(news)); }

void EventOutput::say(const plan::CommandEnded& ended) const {
  if (!says_all_ && groups_.size() > most_refusals_said)
    notify(format_text("and {} more kinds of refusal; --explain shows them all",
                       groups_.size() - most_refusals_said));
  if (WIFSIGNALED(ended.wait_status) && WTERMSIG(ended.wait_status) == SIGSYS)
    notify("the command was killed for a system call that the policy does not list");
  // A command that was interrupted had no chance to tidy up.
  if (ended.ended_with_it.empty() || WIFSIGNALED(ended.wait_status)) return;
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
