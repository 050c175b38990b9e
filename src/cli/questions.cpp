#include "cli/questions.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/always.hpp"
#include "plan/program_events.hpp"

namespace vaultc::cli {
namespace {

std::optional<host::Terminal> terminal_for(Asking asking) {
  return asking == Asking::on_terminal ? host::Terminal::open() : std::nullopt;
}

}  // namespace

bool ask_about_command(const engine::Engine& engine, engine::Launch& launch, Asking asking) {
  using Answer = engine::Answered::Answer;
  const std::optional<host::Terminal> terminal = terminal_for(asking);
  if (!terminal) {
    launch.answer_command({}, Answer::no_terminal);
    return false;
  }
  const engine::CommandQuestion question = launch.command_question();
  const bool is_unconfined = launch.verdict().is_unconfined;
  const bool offers_always = !question.lasting_rule.empty();
  const std::string typed = terminal->ask(format_text(
      "vaultc: run this{}?\n  {}\n{}{}{} ", is_unconfined ? " unconfined" : "",
      printable(question.text), reasons_text(launch.verdict()),
      is_unconfined ? "  may do all that you can\n" : describe_reach(question.plan, false),
      offers_always ? "[y] once, [a] always, [N] no:" : "[y] once, [N] no:"));

  Answer answer = Answer::no;
  if (is_listed("y yes o once", typed)) answer = Answer::once;
  if (offers_always && is_listed("a always", typed)) answer = Answer::always;
  launch.answer_command(question, answer);
  if (answer == Answer::always) {
    const std::string done =
        format_text("vaultc: added {} to {}", question.lasting_rule, engine::always_file(engine));
    terminal->say(printable(done) + "\n");
  }
  return true;
}

void ask_about_paths(engine::Launch& launch) {
  for (const access::RuleRef& rule : launch.path_questions()) {
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    const std::string what = rule->summary + " (" + rule->place() + ")";
    if (!terminal) notify("there is no terminal to ask on, so this stays closed: " + what);
    const std::string question =
        format_text("vaultc: open {} for this command? {}", what, rule->justification);
    launch.answer_path(rule, terminal && terminal->confirm(printable(question)));
  }
}

LateQuestions::LateQuestions(engine::Launch& launch, Asking asking)
    : launch_(launch), terminal_(terminal_for(asking)) {}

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
