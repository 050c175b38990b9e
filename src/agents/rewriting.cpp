#include "agents/rewriting.hpp"

#include "agents/asking.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

// Claude Code lets no command of 10,000 characters out of its sandbox.
constexpr std::size_t longest_label = 6000;
constexpr std::size_t longest_reason = 1500;
constexpr std::string_view ticket_option = " --ticket ";

// Even inside quotes, these keep a command in Claude Code's sandbox.
constexpr std::pair<std::string_view, std::string_view> claudes_respellings[] = {
    {"$(", "$ ("}, {"<(", "< ("}, {">(", "> ("}, {"=(", "= ("}, {"`", "ˋ"}, {"\\\n", "\\ \n"}};

// So that one pair of quotes will do.
std::string with_one_kind_of_quote(const std::string& text) {
  const bool fits_double_quotes = text.find_first_of("\"$`\\!\n") == std::string::npos;
  return fits_double_quotes ? text : replace_all(text, "'", "’");
}

std::string in_quotes(const std::string& text) {
  return contains(text, '\'') ? '"' + text + '"' : '\'' + text + '\'';
}

}  // namespace

std::string_view name_of(Verb verb) { return verb == Verb::judged ? "judged" : "asked"; }

std::string shown_script(std::string_view script) {
  std::string shown;
  std::size_t at = 0;
  while (at < script.size() && shown.size() < longest_label) {
    const std::string_view character = script.substr(at, first_character(script.substr(at)).size);
    shown += character == "\n" || character == "\t" ? std::string(character) : printable(character);
    at += character.size();
  }
  if (at < script.size()) shown += format_text(" ... and {} more bytes", script.size() - at);
  return shown;
}

Rewriting rewriting_of(Agent sender, Verb verb, std::string_view script, std::string_view reason) {
  std::string label = shown_script(trim(script));
  if (label.starts_with('-')) label.insert(0, " ");  // or it would be an option
  if (sender == Agent::claude) {
    for (const auto& [written, shown] : claudes_respellings)
      label = replace_all(label, written, shown);
  }
  Rewriting rewriting{.verb = verb, .label = with_one_kind_of_quote(label)};
  // Codex quotes the whole command once more in its question, and a backquote would make a thicket.
  if (verb == Verb::asked && asks_by_its_own_rule(sender))
    rewriting.because = with_one_kind_of_quote(
        shorten(replace_all(replace_all(reason, "`", ""), "\n", " "), longest_reason));
  return rewriting;
}

std::string command_line(const std::string& program, const Rewriting& rewriting,
                         std::string_view ticket) {
  return format_text("{} {} {}{}{}{}", shell_quote(program), name_of(rewriting.verb),
                     in_quotes(rewriting.label),
                     rewriting.because.empty() ? "" : " --because " + in_quotes(rewriting.because),
                     ticket_option, ticket);
}

bool is_ticket_id(std::string_view text) {
  return text.size() == ticket_id_size && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::optional<std::string> ticket_named_in(std::string_view script) {
  script = trim(script);
  if (script.size() < ticket_id_size) return std::nullopt;
  const std::string_view id = script.substr(script.size() - ticket_id_size);
  script.remove_suffix(ticket_id_size);
  const bool has_verb = has_text(script, " judged ") || has_text(script, " asked ");
  if (!script.ends_with(ticket_option) || !is_ticket_id(id) || !has_verb) return std::nullopt;
  return std::string(id);
}

}  // namespace vaultc::agents
