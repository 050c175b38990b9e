#pragma once

// The audit log: one versioned JSON line for each event, if `audit_log` is set.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/json_fwd.hpp"
#include "engine/engine.hpp"
#include "engine/redaction.hpp"

namespace vaultc::engine {

struct Decided {
  std::optional<access::Decision> decision;  // none where a hook abstains
  std::vector<access::RuleRef> rules;
};

// A question was answered: about the command, unless it names a path rule or a host.
struct Answered {
  enum class Answer : std::uint8_t { no, once, always, no_terminal, yes_flag, approved_flag };

  Answer answer = Answer::no;
  access::RuleRef rule;
  std::optional<std::string> host;
};

struct RefusedConnection {
  std::string host;
  std::string reason;
};

struct Exited {
  int status = 0;
};

using AuditEvent = std::variant<Decided, Answered, RefusedConnection, Exited>;

// The rules behind the reasons that decided.
std::vector<access::RuleRef> deciding_rules(const judge::Verdict& verdict);

class Audit {
 public:
  Audit(const Engine& engine, std::string source, std::string_view command);

  // Throws if the line cannot be written.
  void record(const AuditEvent& event) const;

 private:
  void write(std::string_view event, const Json& details) const;

  std::optional<std::string> path_;
  std::string workspace_;
  std::string source_;
  Redactor redactor_;
  std::string command_;
};

}  // namespace vaultc::engine
