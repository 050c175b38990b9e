#include "engine/audit.hpp"

#include <unistd.h>

#include <ctime>
#include <set>

#include "base/json.hpp"
#include "base/text.hpp"
#include "host/files.hpp"

namespace vaultc::engine {
namespace {

constexpr int log_version = 1;

// An event as version 1 spells it.
struct LogEntry {
  std::string_view event;
  Json details;
};

std::string_view spelling_of(Answered::Answer answer) {
  switch (answer) {
    case Answered::Answer::no: break;
    case Answered::Answer::once: return "once";
    case Answered::Answer::always: return "always";
    case Answered::Answer::no_terminal: return "no terminal";
    case Answered::Answer::yes_flag: return "--yes";
    case Answered::Answer::approved_flag: return "--approved";
  }
  return "no";
}

LogEntry log_entry(const Decided& event) {
  std::set<std::string> places;
  for (const access::RuleRef& rule : event.rules) places.insert(rule->place());
  return {.event = "decision",
          .details = {{"decision", event.decision ? name_of(*event.decision) : "abstain"},
                      {"rules", join(std::vector(places.begin(), places.end()), " ")}}};
}

LogEntry log_entry(const Answered& event) {
  Json details = Json::object();
  if (event.rule) details["rule"] = event.rule->summary + " (" + event.rule->place() + ")";
  if (event.host) details["host"] = *event.host;
  details["answer"] = spelling_of(event.answer);
  return {.event = "approval", .details = std::move(details)};
}

LogEntry log_entry(const RefusedConnection& event) {
  return {.event = "refused-connection",
          .details = {{"host", event.host}, {"reason", event.reason}}};
}

LogEntry log_entry(const Exited& event) {
  return {.event = "exit", .details = {{"status", event.status}}};
}

std::string time_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc));
  return text.data();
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

Audit::Audit(const Engine& engine, std::string source, std::string_view command)
    : path_(engine.discovered().audit_log),
      workspace_(engine.context().workspace),
      source_(std::move(source)) {
  if (!path_) return;
  redactor_ = Redactor(engine.policy(), engine.options().environment, command);
  command_ = redactor_.redacted(std::string(command));
}

void Audit::write(std::string_view event, const Json& details) const {
  if (!path_) return;
  Json line = {{"version", log_version}, {"time", time_in_utc()}, {"process", getpid()},
               {"source", source_},      {"event", event},        {"workspace", workspace_},
               {"command", command_}};
  for (const auto& detail : details.items()) {
    const Json& value = detail.value();
    line[detail.key()] =
        value.is_string() ? Json(redactor_.redacted(value.get<std::string>())) : value;
  }
  host::make_folders(std::string(parent_path(*path_)), 0700);
  host::append_to_file(*path_, dump_json(line) + "\n");
}

void Audit::record(const AuditEvent& event) const {
  if (!path_) return;
  const LogEntry entry = std::visit([](const auto& typed) { return log_entry(typed); }, event);
  write(entry.event, entry.details);
}

}  // namespace vaultc::engine
