#include "cli/diff_output.hpp"

#include <map>
#include <tuple>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::cli {

namespace {

bool is_command(const lint::Change& change) { return change.kind == lint::Change::Kind::command; }

struct Line {
  const lint::Change* change;
  std::string subject;
};

// The `when` commands under which a change is the same share a line.
std::vector<Line> lines_of(const lint::Difference& difference) {
  constexpr std::size_t longest_shared_line = 190;  // a table's cell is cut at 200
  std::vector<Line> lines;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> line_with;
  for (const lint::Change& change : difference.changes) {
    const std::string command = shell_join(change.argv);
    const std::string subject = format_text("{} {}", name_of(change.kind), change.subject);
    if (is_command(change) || command.empty()) {
      lines.push_back({.change = &change, .subject = is_command(change) ? command : subject});
      continue;
    }
    const std::tuple key(subject, change.old_value, change.new_value);
    const auto found = line_with.find(key);
    if (found != line_with.end() &&
        lines[found->second].subject.size() + command.size() < longest_shared_line) {
      lines[found->second].subject += " or " + command;
      continue;
    }
    line_with[key] = lines.size();
    lines.push_back({.change = &change, .subject = format_text("{}, during {}", subject, command)});
  }
  return lines;
}

// A comment on a pull request holds about 65,000 characters.
constexpr std::size_t longest_table = 50'000;
constexpr std::size_t most_doubts_shown = 20;

// Its fence is longer than any run of backticks inside, so nothing there is markup.
std::string code_span(std::string_view text) {
  const std::string safe = printable(shorten(text));
  std::string fence = "`";
  while (has_text(safe, fence)) fence += '`';
  const std::string_view pad = fence.size() > 1 || safe.empty() ? " " : "";
  return format_text("{0}{1}{2}{1}{0}", fence, pad, safe);
}

// A table is split at each bar before anything else is read, even inside a code span.
std::string table_cell(std::string_view text) {
  const bool is_plain = !text.empty() && std::ranges::all_of(text, is_name_character);
  if (is_plain && !contains(text, '_')) return std::string(text);
  return replace_all(code_span(text), "|", "\\|");
}

struct TableRow {
  bool is_looser = false;
  std::vector<std::string> cells;
};

// The looser rows come first, so they are the last to be left out.
std::string markdown_of(std::string_view title, const std::vector<TableRow>& rows,
                        const std::vector<std::string>& columns) {
  const auto looser =
      static_cast<std::size_t>(std::ranges::count(rows, true, &TableRow::is_looser));
  std::string text =
      format_text("**{}:** {} looser, {} stricter.\n", title, looser, rows.size() - looser);
  if (rows.empty()) return text;
  text += format_text("\n| Change | {} |\n|---|{}|\n", join(columns, " | "),
                      join(std::vector<std::string>(columns.size(), "---"), "|"));
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (text.size() > longest_table)
      return text + format_text("\n{} more are left out; `vaultc diff` lists them all.\n",
                                rows.size() - at);
    text += rows[at].is_looser ? "| **looser** |" : "| stricter |";
    for (const std::string& cell : rows[at].cells) text += " " + table_cell(cell) + " |";
    text += "\n";
  }
  return text;
}

}  // namespace

std::string to_text(const lint::Difference& difference) {
  std::string text;
  for (const auto& [change, subject] : lines_of(difference)) {
    text += printable(format_text("{:<9}{}: {} -> {}", change->is_looser ? "looser" : "stricter",
                                  subject, change->old_value, change->new_value)) +
            "\n";
  }
  for (const std::string& doubt : difference.undecided)
    text += "unsure   " + printable(doubt) + "\n";
  return text.empty() ? "same: nothing is decided differently\n" : text;
}

std::string to_json_line(const lint::Difference& difference) {
  Json out = {{"same", difference.is_same()},
              {"changes", Json::array()},
              {"other_changes", Json::array()},
              {"undecided", difference.undecided}};
  for (const lint::Change& change : difference.changes) {
    Json entry = is_command(change) ? Json{{"argv", change.argv}}
                                    : Json{{"kind", name_of(change.kind)},
                                           {"subject", change.subject},
                                           {"during", change.argv}};
    entry.update(
        {{"old", change.old_value}, {"new", change.new_value}, {"looser", change.is_looser}});
    out[is_command(change) ? "changes" : "other_changes"].push_back(std::move(entry));
  }
  return dump_json(out) + "\n";
}

std::string to_markdown(const lint::Difference& difference) {
  if (difference.is_same()) return "**Policy:** nothing is decided differently.\n";
  std::vector<TableRow> rows;
  rows.reserve(difference.changes.size());
  for (const auto& [change, subject] : lines_of(difference)) {
    rows.push_back(
        {.is_looser = change->is_looser, .cells = {subject, change->old_value, change->new_value}});
  }
  std::string text = markdown_of("Policy", rows, {"What", "Before", "After"});
  if (!difference.undecided.empty()) text += "\n**Unsure:**\n\n";
  std::size_t shown = 0;
  for (const std::string& doubt : difference.undecided) {
    if (++shown > most_doubts_shown)
      return text + format_text("- and {} more\n", difference.undecided.size() - most_doubts_shown);
    text += "- " + code_span(doubt) + "\n";
  }
  return text;
}

std::string to_text(const engine::Replay& replay) {
  std::string text;
  for (const engine::LoggedChange& change : replay.changes) {
    text += printable(
                format_text("{:<9}{}: {} -> {}{}", change.is_looser() ? "looser" : "stricter",
                            shorten(change.subject), name_of(change.before), name_of(change.after),
                            change.count == 1 ? "" : format_text(" ({} times)", change.count))) +
            "\n";
  }
  return text + format_text("{} of {} in the log {} decided differently\n", replay.changes.size(),
                            replay.compared, replay.changes.size() == 1 ? "is" : "are");
}

std::string to_json_line(const engine::Replay& replay) {
  Json changes = Json::array();
  for (const engine::LoggedChange& change : replay.changes) {
    changes.push_back({{"subject", change.subject},
                       {"old", name_of(change.before)},
                       {"new", name_of(change.after)},
                       {"looser", change.is_looser()},
                       {"count", change.count}});
  }
  return dump_json({{"same", replay.changes.empty()},
                    {"compared", replay.compared},
                    {"damaged_lines", replay.damaged_lines},
                    {"logged_changes", changes}}) +
         "\n";
}

std::string to_markdown(const engine::Replay& replay) {
  const std::string title = format_text("Of {} in the log", replay.compared);
  if (replay.changes.empty()) return "**" + title + ":** nothing is decided differently.\n";
  std::vector<TableRow> rows;
  rows.reserve(replay.changes.size());
  for (const engine::LoggedChange& change : replay.changes) {
    rows.push_back({.is_looser = change.is_looser(),
                    .cells = {change.subject, std::string(name_of(change.before)),
                              std::string(name_of(change.after)), std::to_string(change.count)}});
  }
  return markdown_of(title, rows, {"What", "Before", "After", "Times"});
}

}  // namespace vaultc::cli
