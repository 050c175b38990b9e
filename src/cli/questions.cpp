#include "cli/questions.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/plan_output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/advice/always.hpp"
#include "plan/program_events.hpp"

namespace vaultc::cli {
namespace {

std::optional<host::Terminal> terminal_for(const engine::Launch& launch) {
  return launch.asking() == engine::Asking::on_terminal ? host::Terminal::open() : std::nullopt;
}

std::string prefix_offer(const engine::LastingRules& lasting) {
  if (lasting.prefix.empty()) return "";
  return format_text("[p] add {} for this project, [e] for every project\n", lasting.prefix);
}

std::optional<engine::Saving> saving_named(std::string_view typed) {
  if (is_listed("a always", typed)) return engine::Saving::exact_everywhere;
  if (is_listed("p project", typed)) return engine::Saving::prefix_here;
  if (is_listed("e every everywhere", typed)) return engine::Saving::prefix_everywhere;
  return std::nullopt;
}

}  // namespace

bool ask_about_command(const engine::Engine& engine, engine::Launch& launch) {
  using engine::Approval;
  const std::optional<host::Terminal> terminal = terminal_for(launch);
  if (!terminal) {
    launch.answer_command(Approval::no_terminal);
    return false;
  }
  const engine::CommandQuestion question = launch.command_question();
  const bool is_unconfined = launch.verdict().is_unconfined;
  const bool offers_always = !question.lasting.exact.empty();
  const std::string typed = terminal->ask(format_text(
      "vaultc: run this{}?\n  {}\n{}{}{}{} ", is_unconfined ? " unconfined" : "",
      printable(question.text), reasons_text(launch.verdict()),
      is_unconfined ? "  may do all that you can\n" : describe_reach(question.plan, false),
      prefix_offer(question.lasting),
      offers_always ? "[y] once, [a] always, [N] no:" : "[y] once, [N] no:"));

  Approval answer = is_listed("y yes o once", typed) ? Approval::once : Approval::no;
  if (const std::optional<engine::Saving> saving = saving_named(typed)) {
    if (const auto file = save_lasting_rule(engine, question.lasting, *saving)) {
      const std::string& rule = question.lasting.rule_for(*saving);
      terminal->say(printable(format_text("vaultc: added {} to {}", rule, *file)) + "\n");
      answer = Approval::always;
    }
  }
  launch.answer_command(answer);
  return true;
}

void ask_about_paths(engine::Launch& launch) {
  if (launch.asking() == engine::Asking::never) return;
  for (const access::RuleRef& rule : launch.path_questions()) {
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    const std::string what = rule->summary + " (" + rule->place() + ")";
    if (!terminal) notify("there is no terminal to ask on, so this stays closed: " + what);
    const std::string question =
        format_text("vaultc: open {} for this command? {}", what, rule->justification);
    launch.answer_path(rule, terminal && terminal->confirm(printable(question)));
  }
}

LateQuestions::LateQuestions(engine::Launch& launch)
    : launch_(launch), terminal_(terminal_for(launch)) {}

void LateQuestions::add(Question question) {
  if (!terminal_) return answer(question, std::nullopt);
  waiting_.push_back(std::move(question));
  ask_next();
}

void LateQuestions::answer(const Question& question, std::optional<bool> approved) {
  if (const auto* host = std::get_if<plan::HostQuestion>(&question))
    return launch_.answer_host(*host, approved);
  launch_.answer_start(std::get<plan::ProgramQuestion>(question), approved);
}

void LateQuestions::ask_next() {
  if (open_ || waiting_.empty()) return;
  launch_.take_terminal();
  const std::string wording =
      std::visit([](const auto& question) { return wording_of(question); }, waiting_.front());
  open_.emplace(terminal_.value(), format_text("\nvaultc: {}{}", wording, host::yes_or_no));
}

void LateQuestions::take_answer_if_any() {
  if (!open_ || !open_->is_answered()) return;
  const bool approved = host::is_yes(open_->answer());
  open_.reset();
  launch_.return_terminal();
  answer(waiting_.front(), approved);
  waiting_.pop_front();
  ask_next();
}

}  // namespace vaultc::cli
