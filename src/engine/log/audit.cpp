#include "engine/log/audit.hpp"

#include <unistd.h>

#include <ctime>
#include <set>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time_text.hpp"
#include "engine/log/session_logs.hpp"
#include "host/files.hpp"

namespace vaultc::engine {
namespace {

// A command could otherwise push its earlier deeds out of a capped log, or fill the disk.
constexpr std::size_t most_floodable_events = 1000;
constexpr std::size_t longest_repeated_text = 1000;

struct LogEntry {
  EventKind kind = EventKind::unknown;
  Json details = Json::object();
};

std::string_view tool_of(Decided::About about) {
  switch (about) {
    case Decided::About::command: break;
    case Decided::About::read: return "read";
    case Decided::About::write: return "write";
    case Decided::About::fetch: return "fetch";
  }
  return {};
}

void add_unless_empty(LogEntry& entry, std::string_view field, std::string_view text) {
  if (!text.empty()) entry.details[std::string(field)] = text;
}

LogEntry log_entry(const Decided& event) {
  std::set<std::string> places;
  for (const access::RuleRef& rule : event.rules) places.insert(rule->place());
  LogEntry entry{.kind = EventKind::decision,
                 .details = {{"decision", event.decision ? name_of(*event.decision) : "abstain"},
                             {"rules", join(std::vector(places.begin(), places.end()), " ")}}};
  add_unless_empty(entry, "reason", event.reason);
  add_unless_empty(entry, "tool", tool_of(event.about));
  return entry;
}

LogEntry log_entry(const Answered& event) {
  LogEntry entry{.kind = EventKind::approval};
  if (event.rule) entry.details["rule"] = event.rule->summary + " (" + event.rule->place() + ")";
  if (event.host) entry.details["host"] = *event.host;
  if (event.program) entry.details["program"] = *event.program;
  if (event.is_unconfined) entry.details["unconfined"] = true;
  entry.details["answer"] = spelling_of(event.answer);
  return entry;
}

LogEntry log_entry(const Exited& event) {
  return {.kind = EventKind::exit, .details = {{"status", event.status}}};
}

LogEntry log_entry(const Noted& event) {
  LogEntry entry{.kind = event.kind};
  const std::string_view field = spelling_of(event.kind).subject_field;
  if (!field.empty()) add_unless_empty(entry, field, event.subject);
  add_unless_empty(entry, "reason", event.reason);
  add_unless_empty(entry, "rules", event.place);
  add_unless_empty(entry, "remedy", event.remedy);
  return entry;
}

// Hosts are capped where they are reported, and each is reported once.
bool can_flood(EventKind kind) {
  return spelling_of(kind).is_refusal && kind != EventKind::refused_connection &&
         kind != EventKind::limit;
}

}  // namespace

std::vector<access::RuleRef> deciding_rules(const judge::Verdict& verdict) {
  std::vector<access::RuleRef> rules;
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      if (reason.decision != verdict.decision) continue;
      if (access::RuleRef rule = rule_of(reason)) rules.push_back(std::move(rule));
    }
  }
  return rules;
}

Audit::Audit(const Engine& engine, std::string source, std::string_view command,
             std::optional<std::string> session)
    : engine_(engine),
      path_(engine.discovered().audit_log),
      session_(std::move(session)),
      source_(std::move(source)) {
  if (!is_on()) return;
  redactor_ = Redactor(engine.policy(), engine.options().environment, command);
  command_ = redactor_.redacted(std::string(command));
  holds_secret_ = command_ != command;
}

std::string Audit::line_for(const AuditEvent& event) const {
  const LogEntry entry = std::visit([](const auto& typed) { return log_entry(typed); }, event);
  const compile::ProjectContext& context = engine_.context();
  const bool is_repeated =
      std::holds_alternative<Noted>(event) && entry.kind != EventKind::refused_connection;
  Json line = {
      {"version", log_version}, {"time", utc_time_text(std::time(nullptr))}, {"process", getpid()}};
  line["session"] = session_ ? Json(*session_) : Json();
  line["source"] = source_;
  line["event"] = spelling_of(entry.kind).name;
  line["workspace"] = context.workspace;
  line["command"] = is_repeated ? shorten(command_, longest_repeated_text) : command_;
  if (entry.kind == EventKind::decision && context.working_folder != context.workspace)
    line["folder"] = context.working_folder;
  for (const auto& detail : entry.details.items()) {
    const Json& value = detail.value();
    const bool is_users_text =
        value.is_string() && !is_listed("decision answer tool", detail.key());
    line[detail.key()] = is_users_text ? Json(redactor_.redacted(value.get<std::string>())) : value;
  }
  // It quotes the command shortened, and half a secret cannot be recognised.
  if (entry.kind == EventKind::decision && holds_secret_) line.erase("reason");
  return dump_json(line) + "\n";
}

void Audit::write(const AuditEvent& event) const {
  const std::string line = line_for(event);
  if (path_) {
    host::make_folders(std::string(parent_path(*path_)), 0700);
    host::append_to_file(*path_, line);
  }
  if (!session_) return;
  try {
    SessionLogs(engine_.context().home, engine_.project()).append(*session_, line);
  } catch (const Error& error) {
    session_fault_ = format_text("{}: {}", error.diagnostic().location.file, error.what());
  }
}

void Audit::record(const AuditEvent& event) const {
  if (!is_on()) return;
  const auto* noted = std::get_if<Noted>(&event);
  if (noted == nullptr || !can_flood(noted->kind) || ++floodable_events_ <= most_floodable_events) {
    write(event);
  } else if (floodable_events_ == most_floodable_events + 1) {
    write(Noted{.kind = EventKind::omitted,
                .reason = format_text("only a command's first {} refusals are logged",
                                      most_floodable_events)});
  }
}

}  // namespace vaultc::engine
