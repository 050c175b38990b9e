#pragma once

// Writes the log: one versioned JSON line for each event, to the session's own log if there is a
// session, and to the audit log if `audit_log` is set.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "engine/engine.hpp"
#include "engine/log/event_kinds.hpp"
#include "engine/log/redaction.hpp"

namespace vaultc::engine {

struct Decided {
  // What the log's `command` is: a script, or what an agent's own tool was given.
  enum class About : std::uint8_t { command, read, write, fetch };

  std::optional<access::Decision> decision;  // none where a hook abstains
  std::vector<access::RuleRef> rules;
  std::string reason;  // in words; of use where it is not `allow`
  About about = About::command;
};

// A question was answered: about the command, unless it names a path rule, a host or a program.
struct Answered {
  Approval answer = Approval::no;
  access::RuleRef rule;
  std::optional<std::string> host;
  std::optional<std::string> program;  // one that the command started, with its arguments
  bool is_unconfined = false;          // the question was whether to run outside the sandbox
};

struct Exited {
  int status = 0;
};

// Any other event. What is empty is left out.
struct Noted {
  EventKind kind = EventKind::unknown;
  std::string subject;  // see `EventSpelling::subject_field`
  std::string reason;
  std::string place;   // of the rule behind it, such as "rules.star:4"
  std::string remedy;  // for a refusal: the line that would permit it
};

using AuditEvent = std::variant<Decided, Answered, Exited, Noted>;

// The rules behind the reasons that decided.
std::vector<access::RuleRef> deciding_rules(const judge::Verdict& verdict);

// The events of one command.
class Audit {
 public:
  // `source` is such as "run" or "hook claude". The engine must outlive this.
  Audit(const Engine& engine, std::string source, std::string_view command,
        std::optional<std::string> session = {});

  // If not, an event need not be made.
  bool is_on() const { return path_ || session_; }

  // Masks secrets. Throws if the audit log cannot be written, since somebody asked for that one.
  void record(const AuditEvent& event) const;
  // Why the session's log could not be written, which stops nothing; empty if it could.
  const std::string& session_fault() const { return session_fault_; }

 private:
  std::string line_for(const AuditEvent& event) const;
  void write(const AuditEvent& event) const;

  const Engine& engine_;
  std::optional<std::string> path_;
  std::optional<std::string> session_;
  std::string source_;
  Redactor redactor_;
  std::string command_;
  bool holds_secret_ = false;
  mutable std::size_t floodable_events_ = 0;
  mutable std::string session_fault_;
};

}  // namespace vaultc::engine
