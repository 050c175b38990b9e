#include <chrono>
#include <thread>

#include "base/format.hpp"
#include "cli/engine_options.hpp"
#include "cli/log_output.hpp"
#include "cli/output.hpp"
#include "engine/log/reading.hpp"

namespace vaultc::cli {
namespace {

constexpr int exit_no_such_session = 1;

// Ends only when nothing reads our output any more, or by a signal.
void follow_log(engine::LogReader& reader, const engine::LogReader::Visit& show) {
  constexpr std::chrono::milliseconds pause(200);
  for (std::uint64_t told = 0; flush_output(); reader.read(show)) {
    if (reader.damaged_lines() > told) notify(damage_remark(reader.damaged_lines() - told));
    told = reader.damaged_lines();
    std::this_thread::sleep_for(pause);
  }
}

int show_log(const Arguments& arguments) {
  const bool follows = arguments.has("follow");
  const bool only_summary = arguments.has("summary");
  const bool only_refusals = arguments.has("refused");
  const bool wants_json = arguments.wants_json();
  if (follows && only_summary) throw_usage("a log that is followed has no end to summarise");
  const std::optional<std::string> session = arguments.value("session");
  engine::LogReader reader(engine_options(arguments),
                           {.files = arguments.operands, .session = session, .follows = follows});
  engine::LogSummary summary;
  LogView view(only_refusals);
  bool has_shown = false;
  const engine::LogReader::Visit show = [&](const engine::LogRecord& record) {
    summary.add(record);
    if (only_summary || (wants_json && only_refusals && !record.is_refusal())) return;
    const std::string text = wants_json ? masked_line(record) : view.lines_for(record);
    has_shown = has_shown || !text.empty();
    print(text);
  };
  reader.read(show);
  if (follows) follow_log(reader, show);

  const std::uint64_t damaged = reader.damaged_lines();
  const bool is_empty = reader.events() == 0 && damaged == 0;
  if (is_empty) {
    notify(session ? format_text("nothing is logged for a session `{}` here", *session)
                   : "nothing is logged here; sessions keep a log, and `audit_log` in vault.toml "
                     "adds every other command");
  }
  if (wants_json && only_summary) print(to_json_line(summary, damaged));
  if (wants_json && !only_summary && damaged > 0) notify(damage_remark(damaged));
  if (!wants_json && !is_empty) print((has_shown ? "\n" : "") + to_text(summary, damaged));
  return session && reader.events() == 0 ? exit_no_such_session : 0;
}

}  // namespace

Command log_command() {
  return {.name = "log",
          .summary = "show what commands did, and what was stopped",
          .usage = "[FILE...] [--session NAME] [--refused] [--follow | --summary]",
          .details =
              "Reads the audit log if one is set, or else the logs of this project's sessions. "
              "JSON is one\nevent a line. Exits with 0, 1 if nothing is logged for that session, "
              "or 2.",
          .options = {{"session", "NAME", "show only this session"},
                      {"refused", "", "show only what was stopped"},
                      {"follow", "", "go on showing events as they come", 'f'},
                      {"summary", "", "show only the summary"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc log --refused",
          .run = show_log};
}

}  // namespace vaultc::cli
