#include "cli/approval.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/verdict_output.hpp"
#include "host/files.hpp"
#include "host/terminal.hpp"
#include "load/programs.hpp"
#include "programs/wrappers.hpp"

namespace vaultc::cli {
namespace {

// A shell, an interpreter or a wrapper: the same words could run something else next time.
bool runs_other_code(const std::vector<std::string>& words, const policy::Policy& policy) {
  const std::vector<programs::Word> known = shell::known_words(words);
  const programs::Invocation invocation(known, policy, load::programs());
  const std::string_view name =
      std::string_view(invocation.key())
          .substr(0, invocation.key().find_last_not_of("0123456789.") + 1);
  const auto is_it = [&](const load::Hazard& hazard) {
    return is_listed("shell interpreter wrapper", hazard.kind) && hazard.command[0] == name;
  };
  return !launched_by(invocation, std::nullopt, load::programs()).empty() ||
         std::ranges::any_of(load::hazards(), is_it);
}

// The narrowest rule that would allow the command; empty if there should be none.
std::string lasting_rule(const engine::Engine& engine, const std::vector<std::string>& words) {
  if (words.empty() || !std::ranges::all_of(words, is_utf8) ||
      runs_other_code(words, engine.policy()))
    return {};
  policy::CommandRule rule{.pattern = {.exact = true}};
  for (const std::string& word : words)
    rule.pattern.elements.push_back(policy::Element::literal(word));
  policy::Policy amended = engine.policy();
  amended.commands.push_back(rule);
  const bool takes_effect =
      judge::Judge(amended, load::programs(), engine.surroundings()).command(words).decision ==
      policy::Decision::allow;
  return takes_effect && words.size() <= load::pattern_length_limit ? summary(rule) : "";
}

void remember(const std::string& rule, const std::string& file) {
  const std::string folder(parent_path(file));
  host::make_folders(folder, 0700);
  const Descriptor lock = host::lock(folder);
  std::string text = host::read_file_if_present(file).value_or(
      "# Commands that you told `vaultc run` to allow always.\n");
  if (contains(split(text, '\n'), rule)) return;
  host::replace_file(file, text + (text.empty() || text.ends_with('\n') ? "" : "\n") + rule + "\n");
}

}  // namespace

Approval ask_approval(const engine::Engine& engine, const Request& request) {
  const std::optional<host::Terminal> terminal = host::Terminal::open();
  if (!terminal) return Approval::no_terminal;
  const std::string rule = lasting_rule(engine, request.words);
  const std::string answer = terminal->ask(
      format_text("vaultc: run this?\n  {}\n{}{}{} ", printable(request.text),
                  reasons_text(request.verdict), describe_reach(request.plan, false),
                  rule.empty() ? "[y] once, [N] no:" : "[y] once, [a] always, [N] no:"));
  if (is_listed("y yes o once", answer)) return Approval::once;
  if (rule.empty() || !is_listed("a always", answer)) return Approval::no;
  const std::string file = child_path(load::user_policy_folder(engine.site().home), "always.star");
  remember(rule, file);
  terminal->say(printable(format_text("vaultc: added {} to {}", rule, file)) + "\n");
  return Approval::always;
}

}  // namespace vaultc::cli
