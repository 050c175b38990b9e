// A fork is never shown to us, and parents end before their children. So a lineage is not looked up
// but carried: it is a tag on the process, which forks inherit and which is changed at a start.

#include "supervisor/starts.hpp"

#include <cerrno>

#include "base/text.hpp"

namespace vaultc::supervisor {
namespace {

using judge::Lineage;
using Outlook = exec::Starting::Outlook;

constexpr std::size_t most_open_questions = 1000;
// Past this many, a command may be asked about, or reported, again.
constexpr std::size_t most_remembered_commands = 1000;

constexpr std::uint32_t scripts_bit = 1U << 0;
constexpr std::uint32_t shown_bit = 1U << 1;
constexpr std::uint32_t approved_bit = 1U << 2;
constexpr int scope_shift = 3;
static_assert((judge::scope_limit << scope_shift) < exec::tag_limit);

std::uint32_t tag_for(const Lineage& lineage) {
  return (lineage.is_scripts ? scripts_bit : 0) | (lineage.is_shown ? shown_bit : 0) |
         (lineage.is_approved ? approved_bit : 0) |
         static_cast<std::uint32_t>(lineage.scope << scope_shift);
}

// Where it cannot be read, every restriction holds, and no grant.
Lineage lineage_in(std::optional<std::uint32_t> tag) {
  if (!tag) return {.is_shown = false, .scope = judge::suspects_scope};
  if (tag == exec::tag_limit) return {};
  return {.is_scripts = (*tag & scripts_bit) != 0,
          .is_shown = (*tag & shown_bit) != 0,
          .is_approved = (*tag & approved_bit) != 0,
          .scope = *tag >> scope_shift};
}

// As someone would type it, and the same for each try along PATH.
std::string command_in(const exec::Starting::File& file) {
  std::vector<std::string> words = file.arguments;
  words.resize(std::max<std::size_t>(words.size(), 1));
  if (words[0] != file.names[0] || is_absolute(words[0])) words[0] = base_name(file.names[0]);
  return shell_join(words);
}

}  // namespace

Starts::Starts(StartJudging judging, const plan::Plan& plan, const recipe::Recipe& recipe,
               exec::Listener& listener)
    : judging_(judging), plan_(plan), listener_(listener) {
  constexpr std::string_view name = "PATH=";
  for (const std::string& variable : recipe.confinement.environment) {
    if (variable.starts_with(name)) search_path_ = variable.substr(name.size());
  }
}

judge::StartVerdict Starts::judge(const exec::Call& call, exec::Starting starting,
                                  const Lineage& lineage) const {
  judge::Start start{.lineage = lineage};
  for (exec::Starting::File& file : starting.files)
    start.files.push_back({.names = std::move(file.names), .arguments = std::move(file.arguments)});
  if (lineage.is_shown) {
    const auto leads_there = [&](std::string_view folder) {
      return child_path(folder, base_name(call.path_as_given)) == call.path_as_given;
    };
    start.may_be_planted = plan_.place_of(starting.folder)->can(access::Access::write) &&
                           std::ranges::none_of(split(search_path_, ':'), leads_there);
  }
  std::unique_ptr<host::Disk> disk;
  if (judging_.judge->reads_checkouts()) {
    disk = listener_.disk_of(call);
    start.disk = disk.get();
    start.variables = listener_.variables_of(call);
    start.folder = listener_.folder_of(call);
  }
  return judging_.judge->judge(start);
}

bool Starts::answer_call(const exec::Call& call) {
  if (!permits(call)) return true;
  if (!judging_.explains_refusals) listener_.let_through(call);
  return !judging_.explains_refusals;
}

bool Starts::goes_on_as(const exec::Call& call, const Lineage& before, const Lineage& after) {
  if (after == before || listener_.set_tag(call, tag_for(after))) return true;
  refuse(call, {.cause = Cause::unreadable, .command = call.path_as_given});
  return false;
}

bool Starts::permits(const exec::Call& call) {
  const Lineage lineage = judging_.judge->needs_lineage() ? lineage_in(listener_.tag_of(call))
                                                          : Lineage{}.off_the_line();
  if (!judging_.begins_with_our_shell && !judging_.judge->may_matter(call.path_as_given, lineage)) {
    const exec::Glance glance = listener_.glance(call);
    if (glance == exec::Glance::missing) return true;
    if (glance == exec::Glance::binary) return goes_on_as(call, lineage, lineage.off_the_line());
  }

  const exec::Starting starting = listener_.starting(call);
  if (starting.outlook == Outlook::too_long) {
    listener_.conclude(call, E2BIG);
    return false;
  }
  if (starting.outlook == Outlook::unreadable) {
    refuse(call, {.cause = Cause::unreadable, .command = call.path_as_given});
    return false;
  }
  const bool runs = starting.outlook == Outlook::runs;
  if (judging_.begins_with_our_shell) {
    judging_.begins_with_our_shell = !runs;
    return true;
  }

  // One that should fail is judged too, since its file could appear before the kernel looks.
  judge::StartVerdict verdict = judge(call, starting, lineage);
  if (verdict.decision == access::Decision::allow)
    return !runs || goes_on_as(call, lineage, verdict.lineage);
  if (!runs) {
    listener_.conclude(call, starting.outlook == Outlook::missing ? ENOENT : EACCES);
    return false;
  }

  plan::ProgramQuestion question{.command = command_in(starting.files[0]),
                                 .reading = verdict.reading,
                                 .rule = describe(*verdict.rule, summary(*verdict.rule)),
                                 .is_scripts_own = verdict.is_scripts_own};
  question.is_undoable = std::ranges::all_of(
      verdict.asked, [](const judge::AskedCommand& asked) { return asked.rule->is_undoable; });
  ask(call, std::move(question), std::move(verdict));
  return false;
}

// Or refuses, where the answer is known.
void Starts::ask(const exec::Call& call, plan::ProgramQuestion question,
                 judge::StartVerdict verdict) {
  const auto refuse_as = [&](Cause cause) {
    refuse(call, {.cause = cause,
                  .command = question.command,
                  .reading = question.reading,
                  .rule = question.rule});
  };
  if (verdict.decision == access::Decision::forbidden) return refuse_as(Cause::forbidden);
  if (const auto earlier = unapproved_.find(question.command); earlier != unapproved_.end())
    return refuse_as(earlier->second);
  for (auto& [id, open] : questions_) {
    if (open.command == question.command) return open.waiting.push_back(call);
  }
  if (questions_.size() == most_open_questions) return refuse_as(Cause::declined);
  question.id = ++last_question_;
  questions_[question.id] = {
      .command = question.command, .asked = std::move(verdict.asked), .waiting = {call}};
  events_.emplace_back(std::move(question));
}

void Starts::answer(plan::QuestionId question, std::optional<bool> approved) {
  const auto open = questions_.extract(question);
  if (open.empty()) return;
  if (approved.value_or(false)) {
    judging_.judge->approve(open.mapped().asked);
  } else {
    if (unapproved_.size() == most_remembered_commands) unapproved_.clear();
    unapproved_[open.mapped().command] = approved ? Cause::declined : Cause::nobody_to_ask;
  }
  // Afresh, since much may have changed while they waited.
  for (const exec::Call& call : open.mapped().waiting) {
    if (listener_.is_waiting(call) && permits(call)) listener_.let_through(call);
  }
}

void Starts::refuse(const exec::Call& call, plan::ProgramRefused refused) {
  if (!listener_.is_waiting(call)) return;
  listener_.conclude(call, EACCES);
  if (reported_.size() == most_remembered_commands) reported_.clear();
  if (reported_.insert(shorten(refused.command)).second) events_.emplace_back(std::move(refused));
}

std::uint32_t Starts::scope_of(const exec::Call& call) const {
  if (plan_.host_scopes.empty()) return 0;
  const std::size_t scope = lineage_in(listener_.tag_of(call)).scope;
  return static_cast<std::uint32_t>(scope < plan_.host_scopes.size() ? scope
                                                                     : judge::suspects_scope);
}

}  // namespace vaultc::supervisor
