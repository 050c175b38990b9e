#include "supervisor/notices.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "plan/protections.hpp"
#include "supervisor/later_files.hpp"

namespace vaultc::supervisor {
namespace {

using access::Access;
using exec::Call;
using exec::Found;
using exec::LastLink;

// Past this many, a path may be reported again.
constexpr std::size_t most_remembered_paths = 10'000;
constexpr std::size_t most_news_told = 20;

bool exists(const Found& found) { return found.status.kind != FileKind::missing; }

bool can_make_a_name(Call::Kind kind) {
  return kind != Call::Kind::write && kind != Call::Kind::remove;
}

// With no sandbox at all.
bool would_fail_anyway(Call::Kind kind, const Found& target) {
  if (!target.has_parent) return true;
  switch (kind) {
    case Call::Kind::write: return !exists(target) || target.status.kind == FileKind::folder;
    case Call::Kind::write_or_create: return target.status.kind == FileKind::folder;
    case Call::Kind::remove: return !exists(target);
    case Call::Kind::rename: return false;
    default: return exists(target);
  }
}

FileKind kind_made_by(Call::Kind kind, const Found& target, const Found& source) {
  if (kind == Call::Kind::make_folder) return FileKind::folder;
  if (kind == Call::Kind::make_link) return FileKind::link;
  if (kind == Call::Kind::remove) return target.status.kind;
  return exists(source) ? source.status.kind : FileKind::file;
}

access::RuleRef restricting_rule(const plan::Plan& plan, const std::string& path, Access access) {
  const access::Ruling ruling = plan.files.decide(path, access);
  return ruling.decision == access::Decision::allow || ruling.rules.empty() ? nullptr
                                                                            : ruling.rules[0];
}

// A new repository has to make its own config and hooks, so it is only reported.
bool is_new_repository(const plan::Watch& watch) {
  return watch.response == plan::Watch::Response::report && base_name(watch.path) == ".git";
}

// A program can call itself anything, so this only chooses what is said.
bool is_made_by_git(const Call& call) {
  constexpr std::size_t name_size_limit = 64;
  const Descriptor name(
      open(format_text("/proc/{}/comm", call.thread).c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, name_size_limit> text{};
  return read(name.get(), text.data(), text.size() - 1) > 0 &&
         std::string_view(text.data()) == "git\n";
}

}  // namespace

std::optional<plan::Event> Notices::answer(const Call& call) {
  suspicion_.settle_before(call);
  switch (call.kind) {
    case Call::Kind::refused: return refuse_call(call);
    case Call::Kind::read: return explain_use(call, Access::read);
    case Call::Kind::execute:
      if (call.path.empty()) break;
      return explain_use(call, Access::execute);
    case Call::Kind::connect_to_path: return explain_use(call, Access::connect);
    case Call::Kind::connect_to_address: return network_.answer_connection(call, listener_);
    case Call::Kind::unreadable: suspicion_.doubt(); break;
    case Call::Kind::take_terminal:
    case Call::Kind::other: break;
    default: return answer_change(call);
  }
  listener_.let_through(call);
  return std::nullopt;
}

std::optional<plan::Event> Notices::refuse_call(const Call& call) {
  listener_.conclude(call, call.error);
  if (call.name.empty() || !reported_calls_.insert(call.name).second) return std::nullopt;
  const access::Ruling ruling = plan_.syscalls.decide(call.name);
  const bool is_written = ruling.decision != access::Decision::allow && !ruling.rules.empty();
  return plan::CallRefused{.name = std::string(call.name),
                           .rule = is_written ? ruling.rules[0] : nullptr};
}

std::optional<plan::Event> Notices::explain_use(const Call& call, Access access) {
  Found target = listener_.find(call, call.path, LastLink::follow);
  listener_.let_through(call);
  // What is hidden seems missing to the command, which may lack just that.
  if (plan_.is_learning && !exists(target) && refusal_of(target, access))
    target.status = host::real_disk().status(target.path);
  // A socket where the command may write is most likely its own.
  const bool may_be_its_own = access == Access::connect && !refusal_of(target, Access::write);
  if (!exists(target) || may_be_its_own) return std::nullopt;
  if (auto refused = refusal_of(target, access)) return if_new(std::move(refused));
  return if_learning({.access = access, .path = target.path, .kind = target.status.kind});
}

std::optional<plan::Event> Notices::answer_change(const Call& call) {
  const bool follows = call.kind == Call::Kind::write || call.kind == Call::Kind::write_or_create;
  const Found target = listener_.find(call, call.path, follows ? LastLink::follow : LastLink::keep);
  const Found source =
      call.source.empty() ? Found{} : listener_.find(call, call.source, LastLink::keep);
  const bool is_rename = call.kind == Call::Kind::rename;
  if (would_fail_anyway(call.kind, target) || (is_rename && !exists(source))) {
    expect_outcome(call, target, false);
    listener_.let_through(call);
    return std::nullopt;
  }

  if (const std::optional<GitWork::Outcome> outcome = git_.take_over(call, target, source))
    return conclude_git_work(call, target, *outcome);

  const FileKind kind = kind_made_by(call.kind, target, source);
  std::optional<plan::PathRefused> refused = guard_against(target, kind);
  // A second name would be a way to write a file that has no mount on it yet.
  if (!refused && suspicion_.deeds().made_configs.contains(source.path))
    refused = guard_against(source, source.status.kind);
  if (!refused && is_rename) refused = guard_against_moving(call, source, target);
  if (!refused && call.swaps) refused = guard_against_moving(call, target, source);
  if (refused) return refuse_change(call, std::move(*refused));

  refused = refusal_of(target, Access::write);
  if (!refused && is_rename) refused = refusal_of(source, Access::write);
  if (refused) refused->is_new_folder = call.kind == Call::Kind::make_folder;
  expect_outcome(call, target, !refused);
  const bool may_carry_a_submodule =
      (is_rename || call.kind == Call::Kind::make_link) && source.status.kind != FileKind::file &&
      !plan_.watched_git_folder.empty() && is_within(target.path, plan_.watched_git_folder);
  if (may_carry_a_submodule) suspicion_.doubt();
  if (call.kind != Call::Kind::remove && call.kind != Call::Kind::make_folder) {
    git_.note_write(target.path);
    if (exists(source)) git_.note_write(source.path);
    if (!refused) note_later_files(call, target, kind);
  }
  listener_.let_through(call);
  if (!refused && plan_.is_learning) return if_learning({.path = target.path, .kind = kind});
  return if_new(std::move(refused));
}

std::optional<plan::Event> Notices::conclude_git_work(const Call& call, const Found& target,
                                                      const GitWork::Outcome& outcome) {
  const bool is_refused = !outcome.objection.empty();
  listener_.conclude(call, is_refused ? EROFS : outcome.error);
  if (!is_refused) return std::nullopt;
  const std::string objection = shorten(outcome.objection);
  std::optional<plan::PathRefused> refused = guard_against(target, FileKind::file);
  if (!refused) {
    tell({.what = plan::FileNews::What::config_refused, .path = target.path, .detail = objection});
    return std::nullopt;
  }
  refused->objection = objection;
  return take_turn_to_tell(target.path, objection) ? std::move(*refused)
                                                   : if_new(std::move(refused));
}

std::optional<plan::Event> Notices::refuse_change(const Call& call, plan::PathRefused refused) {
  suspicion_.note_attempt_on_protected_name();
  const bool is_readable = plan_.files.allowed(refused.path).has(Access::read);
  const bool is_in_work_tree =
      is_within(refused.path, plan_.workspace) && !has_text(refused.path + "/", "/.git/");
  if (is_in_work_tree && is_made_by_git(call))
    tell({.what = plan::FileNews::What::not_replaced, .path = refused.path});
  listener_.conclude(call, is_readable ? EROFS : EACCES);
  return if_new(std::move(refused));
}

void Notices::note_later_files(const Call& call, const Found& target, FileKind kind) {
  std::vector<std::string>& noted = suspicion_.deeds().later_files;
  if (noted.size() >= most_remembered_paths) return;
  if (runs_later(plan_.workspace, target.path)) {
    noted.push_back(target.path);
  } else if (kind != FileKind::file && can_make_a_name(call.kind)) {
    std::ranges::move(later_files_beneath(plan_.workspace, target.path), std::back_inserter(noted));
  }
}

bool Notices::take_turn_to_tell(const std::string& path, const std::string& detail) {
  return told_.size() < most_news_told && told_.emplace(path, detail).second;
}

void Notices::tell(plan::FileNews news) {
  if (take_turn_to_tell(news.path, news.detail)) suspicion_.deeds().news.push_back(std::move(news));
}

void Notices::expect_outcome(const Call& call, const Found& target, bool should_work) {
  // An empty folder runs nothing, and whatever goes into it takes another call.
  if (!can_make_a_name(call.kind) || call.kind == Call::Kind::make_folder) return;
  if (should_work && !exists(target)) {
    suspicion_.expect_new_file(call, target);
  } else if (should_work && call.kind == Call::Kind::rename) {
    suspicion_.expect_replacement(call, target);
  } else if (target.status.kind != FileKind::device) {
    suspicion_.expect_no_change(call);
  }
}

std::optional<plan::PathRefused> Notices::guard_against(const Found& target, FileKind kind) const {
  if (kind == FileKind::file && git_.is_released(target.path)) return std::nullopt;
  access::RuleRef rule = plan::protection_against(plan_, target.path, kind);
  for (const plan::Watch& watch : plan_.watches) {
    if (!rule && !is_new_repository(watch) && target.path == watch.path) rule = watch.rule;
  }
  // Its mount would refuse this too, unless the file was replaced a moment ago.
  const plan::Place* place = plan_.place_of(target.path);
  const plan::Place* around = plan_.parent_of(*place);
  if (!rule && !place->can(Access::write) && around != nullptr && around->can(Access::write))
    rule = restricting_rule(plan_, target.path, Access::write);
  // A link there would make any folder a submodule's own, config and all.
  const bool is_new_link = kind == FileKind::link && target.status.kind != FileKind::link;
  if (!rule && is_new_link && !plan_.watched_git_folder.empty() &&
      is_within(target.path, child_path(plan_.watched_git_folder, "modules")))
    rule = plan::protection_against(plan_, child_path(target.path, "config"), FileKind::file);
  // No mount holds one that was missing at launch.
  if (!rule && runs_later(plan_.workspace, target.path))
    rule = restricting_rule(plan_, target.path, Access::write);
  if (!rule) return std::nullopt;
  return plan::PathRefused{.path = target.path, .kind = target.status.kind, .rule = rule};
}

std::optional<plan::PathRefused> Notices::guard_against_moving(const Call& call, const Found& from,
                                                               const Found& to) const {
  if (auto refused = guard_against(from, from.status.kind)) return refused;
  if (from.status.kind == FileKind::file) return std::nullopt;
  // A folder brings its contents, and a link whatever it leads to.
  for (const plan::Watch& watch : plan_.watches) {
    if (is_new_repository(watch) || !is_within(watch.path, to.path)) continue;
    const std::string carried = from.path + watch.path.substr(to.path.size());
    const Found found = listener_.find(call, carried, LastLink::keep);
    if (exists(found) || found.path != carried)
      return plan::PathRefused{.path = watch.path, .rule = watch.rule};
  }
  return std::nullopt;
}

std::optional<plan::PathRefused> Notices::refusal_of(const Found& target, Access access) const {
  const bool is_beyond_the_plan = target.is_through_proc || is_within(target.path, "/proc");
  if (is_beyond_the_plan || plan_.place_of(target.path)->can(access)) return std::nullopt;
  if (git_.is_released(target.path)) return std::nullopt;
  return plan::PathRefused{.access = access,
                           .path = target.path,
                           .kind = target.status.kind,
                           .rule = restricting_rule(plan_, target.path, access)};
}

std::optional<plan::Event> Notices::if_learning(plan::PathUsed used) {
  const bool is_of_interest =
      plan_.is_learning && is_within(used.path, plan_.home) &&
      !(is_within(used.path, plan_.workspace) && plan_.workspace != plan_.home);
  if (!is_of_interest || !if_new(plan::PathRefused{.access = used.access, .path = used.path}))
    return std::nullopt;
  return used;
}

std::optional<plan::Event> Notices::if_new(std::optional<plan::PathRefused> refused) {
  if (reported_paths_.size() == most_remembered_paths) reported_paths_.clear();
  if (!refused || !reported_paths_.emplace(refused->path, refused->access).second)
    return std::nullopt;
  return std::move(*refused);
}

}  // namespace vaultc::supervisor
