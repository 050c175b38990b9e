#include "cli/log_output.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::cli {
namespace {

using engine::EventKind;
using engine::LogRecord;
using engine::shown_text;

constexpr std::size_t rows_in_text = 5;
constexpr std::size_t rows_in_json = 100;
constexpr std::size_t date_size = std::string_view("2000-01-01").size();
constexpr std::size_t clock_size = std::string_view("00:00:00").size();

std::string counted(std::uint64_t count, std::string_view noun) {
  return format_text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

struct EventWords {
  EventKind kind = EventKind::unknown;
  std::string_view label;
  std::string_view lead;  // before its subject
  std::string_view noun;  // for the summary
};

constexpr EventWords event_words[] = {
    {EventKind::connection, "allowed", "connecting to ", "connection"},
    {EventKind::credential, "used", "a credential for ", "credential"},
    {EventKind::unconfined, "unconfined", "it ran outside the sandbox", "unconfined run"},
    {EventKind::grant, "granted", "", "grant"},
    {EventKind::checkpoint, "checkpoint", "", "checkpoint"},
    {EventKind::file, "file", "", "notable file"},
    {EventKind::refused_connection, "refused", "connecting to ", "connection"},
    {EventKind::refused_request, "refused", "the request ", "request"},
    {EventKind::refused_program, "refused", "starting ", "program"},
    {EventKind::refused_read, "refused", "reading ", "read"},
    {EventKind::refused_write, "refused", "writing ", "write"},
    {EventKind::refused_socket, "refused", "connecting to ", "socket"},
    {EventKind::refused_call, "refused", "the system call ", "system call"},
    {EventKind::limit, "stopped", "at its limit on ", "limit"},
    {EventKind::omitted, "refused", "more", ""}};

EventWords words_for(EventKind kind) {
  const auto* found = std::ranges::find(event_words, kind, &EventWords::kind);
  return found == std::end(event_words) ? EventWords{} : *found;
}

std::string view_line(const LogRecord& record, std::string_view label, std::string_view text) {
  const std::string_view time = record.time;
  const std::string_view clock = time.substr(std::min(date_size + 1, time.size()), clock_size);
  if (text.empty()) return format_text("{:<8}  {}\n", printable(clock), label);
  return format_text("{:<8}  {:<12} {}\n", printable(clock), label, text);
}

std::string command_of(const LogRecord& record) {
  return shown_text(record.tool.empty() ? record.command : record.tool + " " + record.command);
}

std::string decision_lines(const LogRecord& record) {
  std::string text = view_line(record, shown_text(record.decision), command_of(record));
  if (record.decided().value_or(access::Decision::allow) == access::Decision::allow) return text;
  const std::string reason =
      record.reason.empty() && !record.rules.empty() ? "by " + record.rules : record.reason;
  for (const std::string& line : engine::shown_lines(reason))
    text += format_text("{:<25}{}\n", "", line);
  return text;
}

std::string approval_line(const LogRecord& record) {
  std::string text = record.subject.empty() ? record.rule : record.subject;
  if (record.is_unconfined) text = "running unconfined";
  text += text.empty() ? record.answer : ": " + record.answer;
  return view_line(record, record.is_declined() ? "  declined" : "  approved", shown_text(text));
}

std::string detail_line(const LogRecord& record) {
  if (record.kind == EventKind::approval) return approval_line(record);
  if (record.kind == EventKind::exit)
    return view_line(record, "  failed", format_text("with exit code {}", record.status));
  const EventWords words = words_for(record.kind);
  std::string text = std::string(words.lead) + shown_text(record.subject);
  if (!record.reason.empty()) text += (text.empty() ? "" : ": ") + shown_text(record.reason);
  const std::string label =
      words.label.empty() ? shown_text(record.event) : std::string(words.label);
  return view_line(record, "  " + label, text);
}

// "1 write, 2 sockets", of the refusals or of the rest.
std::string counts_of(const engine::LogSummary& summary, bool refusals) {
  std::vector<std::string> parts;
  for (const EventWords& words : event_words) {
    const std::uint64_t count = summary.count_of(words.kind);
    if (count > 0 && !words.noun.empty() && spelling_of(words.kind).is_refusal == refusals)
      parts.push_back(counted(count, words.noun));
  }
  return join(parts, ", ");
}

std::string tally_lines(std::string_view title, const engine::Tally& tally) {
  if (tally.size() == 0) return "";
  const bool is_full = tally.size() == engine::Tally::most_subjects;
  std::string text = format_text(
      "{}{}:\n", title, is_full ? format_text(", of the first {}", tally.size()) : std::string());
  for (const engine::Tally::Row& row : tally.commonest(rows_in_text)) {
    text += format_text("{:>8}  {}{}\n", row.count,
                        row.kind == EventKind::decision ? "running " : words_for(row.kind).lead,
                        printable(row.subject));
  }
  if (tally.size() > rows_in_text)
    text += format_text("{:>8}  and {} more\n", "", tally.size() - rows_in_text);
  return text;
}

Json tally_json(const engine::Tally& tally) {
  Json rows = Json::array();
  for (const engine::Tally::Row& row : tally.commonest(rows_in_json))
    rows.push_back({{"event", spelling_of(row.kind).name},
                    {"subject", printable(row.subject)},
                    {"count", row.count}});
  return rows;
}

}  // namespace

std::string LogView::heading_for(const LogRecord& record) {
  const std::string_view day = std::string_view(record.time).substr(0, date_size);
  const bool is_first = day_.empty() && workspace_.empty();
  if (day == day_ && record.session == session_ && record.workspace == workspace_) return "";
  day_ = day;
  session_ = record.session;
  workspace_ = record.workspace;
  command_.clear();
  return format_text("{}{} (UTC), in {}{}\n", is_first ? "" : "\n", printable(day_),
                     shown_text(workspace_),
                     session_.empty() ? "" : ", session " + shown_text(session_));
}

std::string LogView::lines_for(const LogRecord& record) {
  const bool is_success = record.kind == EventKind::exit && record.status == 0;
  if (repeats_.is_repeat(record) || is_success || (only_refusals_ && !record.is_refusal()))
    return "";
  std::string text = heading_for(record);
  // Most events hold only the start of a long command.
  const std::string_view command =
      std::string_view(record.command).substr(0, engine::longest_shown_text);
  if (record.kind == EventKind::decision) {
    text += decision_lines(record);
  } else {
    if (command != command_) text += view_line(record, "during", command_of(record));
    text += detail_line(record);
  }
  command_ = command;
  return text;
}

std::string damage_remark(std::uint64_t damaged_lines) {
  if (damaged_lines == 0) return "";
  return counted(damaged_lines, "damaged line") + (damaged_lines == 1 ? " was" : " were") +
         " skipped";
}

std::string to_text(const engine::LogSummary& summary, std::uint64_t damaged_lines) {
  std::string text = format_text("{}: {} allowed, {} asked about, {} forbidden",
                                 counted(summary.decisions(), "decision"), summary.allowed,
                                 summary.asked, summary.forbidden);
  if (summary.left_to_agent > 0)
    text += format_text(", {} left to the agent", summary.left_to_agent);
  text += "\n";
  if (summary.count_of(EventKind::approval) > 0)
    text += format_text("Answers: {} approved, {} declined\n", summary.approved, summary.declined);
  if (const std::string done = counts_of(summary, false); !done.empty())
    text += "While running: " + done + "\n";
  if (const std::string refused = counts_of(summary, true); !refused.empty())
    text += "Refused while running: " + refused + "\n";
  text += tally_lines("Most often stopped", summary.refused);
  text += tally_lines("Most often let through", summary.reached);
  return damaged_lines == 0 ? text : text + damage_remark(damaged_lines) + "\n";
}

std::string to_json_line(const engine::LogSummary& summary, std::uint64_t damaged_lines) {
  Json by_event = Json::object();
  for (std::size_t at = 0; at < summary.by_kind.size(); ++at) {
    const std::string_view name = spelling_of(static_cast<EventKind>(at)).name;
    if (summary.by_kind[at] > 0)
      by_event[std::string(name.empty() ? "other" : name)] = summary.by_kind[at];
  }
  return dump_json({{"events", summary.events},
                    {"damaged_lines", damaged_lines},
                    {"from", shown_text(summary.first_time)},
                    {"to", shown_text(summary.last_time)},
                    {"by_event", by_event},
                    {"decisions",
                     {{"allow", summary.allowed},
                      {"prompt", summary.asked},
                      {"forbidden", summary.forbidden},
                      {"abstain", summary.left_to_agent}}},
                    {"approved", summary.approved},
                    {"declined", summary.declined},
                    {"failed", summary.failed},
                    {"most_refused", tally_json(summary.refused)},
                    {"most_let_through", tally_json(summary.reached)}}) +
         "\n";
}

}  // namespace vaultc::cli
