#include "engine/learn/watcher.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "plan/program_events.hpp"

namespace vaultc::engine {
namespace {

constexpr std::size_t most_watched_paths = 200'000;

}  // namespace

Watcher::Watcher(const Engine& engine, std::string script, bool can_ask)
    : engine_(engine),
      can_ask_(can_ask),
      certain_{.script = std::move(script), .may_need_a_rule = true} {}

bool Watcher::take(const plan::Event& event, const plan::Plan& plan) {
  if (!adviser_) {
    adviser_.emplace(plan, engine_.options().environment);
    had_scratch_home_ = contains(plan.scratch_folders, plan.home);
  }
  if (const auto* used = std::get_if<plan::PathUsed>(&event)) {
    if (used->access != access::Access::write || !is_optional_file(used->path))
      take_path({.access = used->access, .path = used->path, .kind = used->kind});
  } else if (const auto* path = std::get_if<plan::PathRefused>(&event)) {
    take_refusal(*path);
  } else if (const auto* call = std::get_if<plan::CallRefused>(&event)) {
    take_refusal(*call);
  } else if (const auto* host = std::get_if<plan::HostRefused>(&event)) {
    take_refusal(*host);
  } else if (const auto* reached = std::get_if<plan::HostReached>(&event)) {
    certain_.hosts[reached->subject].was_approved = true;
  } else if (const auto* program = std::get_if<plan::ProgramRefused>(&event)) {
    withheld_[reason_of(*program)].insert(subject_of(*program));
  } else if (const auto* request = std::get_if<plan::RequestRefused>(&event)) {
    withheld_[reason_of(*request)].insert(subject_of(*request));
  } else {
    return false;
  }
  return true;
}

void Watcher::take_path(const PathNeed& need) {
  if (paths_.size() < most_watched_paths) {
    paths_.try_emplace({need.path, need.access}, need.kind);
  } else {
    withheld_[format_text("only the first {} are watched", most_watched_paths)] = {"more paths"};
  }
}

void Watcher::take_refusal(const plan::PathRefused& refused) {
  if (adviser_.value().on(refused).weight != Advice::Weight::probe)
    take_path({.access = refused.access, .path = refused.path, .kind = refused.kind});
}

void Watcher::take_refusal(const plan::CallRefused& refused) {
  const Advice advice = adviser_.value().on(refused);
  const bool is_doubtful = advice.weight != Advice::Weight::refusal;
  CommandNeeds& needs = is_doubtful ? if_it_fails_ : certain_;
  if (advice.remedy == library_call("tools", "debugging")) {
    needs.traces_processes = true;
  } else if (!advice.remedy.empty()) {
    needs.system_calls.insert(refused.name);
  } else if (!is_doubtful) {
    withheld_[advice.reason].insert("the system call " + refused.name);
  }
}

void Watcher::take_refusal(const plan::HostRefused& refused) {
  using Cause = plan::HostRefused::Cause;
  const std::string subject = "connecting to " + subject_of(refused);
  const bool lacks_a_rule =
      refused.cause == Cause::no_rule ||
      (refused.cause == Cause::not_approved && !can_ask_ && refused.address.empty());
  if (!lacks_a_rule) {
    withheld_[reason_of(refused)].insert(subject);
    return;
  }
  const bool is_doubtful = adviser_.value().on(refused).weight != Advice::Weight::refusal;
  HostNeed& need = (is_doubtful ? if_it_fails_ : certain_).hosts[refused.subject];
  need.address = refused.address;
  need.was_approved = !refused.address.empty();  // only then is a name looked up
}

Needs Watcher::needs(bool has_failed) const {
  CommandNeeds command = certain_;
  Withheld withheld = withheld_;
  for (const auto& [use, kind] : paths_) {
    const auto& [path, access] = use;
    // A grant makes the folders on the way to it.
    const auto next = paths_.lower_bound({path + "/", access::Access::read});
    const bool is_on_the_way = next != paths_.end() && is_within(next->first.first, path);
    if (!is_on_the_way) command.paths.push_back({.access = access, .path = path, .kind = kind});
  }
  if (has_failed) {
    command.hosts.insert(if_it_fails_.hosts.begin(), if_it_fails_.hosts.end());
    command.system_calls.insert(if_it_fails_.system_calls.begin(), if_it_fails_.system_calls.end());
  } else {
    for (const auto& [host, need] : if_it_fails_.hosts)
      withheld["it was tried in passing, and the command did without"].insert("connecting to " +
                                                                              host.text());
  }
  return {.commands = {std::move(command)}, .withheld = std::move(withheld)};
}

}  // namespace vaultc::engine
