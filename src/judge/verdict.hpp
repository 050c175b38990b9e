#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "access/lattice.hpp"
#include "judge/start_terms.hpp"
#include "policy/conditions.hpp"
#include "policy/policy.hpp"

namespace vaultc::judge {

using policy::CommandRule;
using policy::Conditions;
using policy::Decision;

// One thing that bears on a command's decision.
struct Reason {
  enum class Kind : std::uint8_t {
    rule,       // a command rule matched
    possible,   // a restriction would match for some value of an unknown word
    fallback,   // no rule matched, so the default applies
    opaque,     // what will run is not understood
    path,       // a redirection or operand met a path rule, a protection or the workspace's edge
    host,       // a URL or remote met a host rule
    condition,  // a `when` grant would reach other commands too
    note,       // worth knowing; decides nothing
  };

  Kind kind = Kind::rule;
  Decision decision = Decision::allow;
  std::string message;                        // such as "reads as `git push`"; may be empty
  const CommandRule* command_rule = nullptr;  // for `rule` and `possible`
  access::RuleRef access_rule;                // for `path` and `host`, if a rule decided

  bool operator==(const Reason&) const = default;
};

struct CommandVerdict {
  std::string text;  // as written; not yet safe for a terminal
  Decision decision = Decision::forbidden;
  std::vector<Reason> reasons;           // strictest first
  std::size_t scope = neighbours_scope;  // where the verdict has host scopes

  // Raises the decision to the reason's.
  void add(Reason reason);
};

struct Verdict {
  Decision decision = Decision::forbidden;
  std::vector<CommandVerdict> commands;  // every command that may run, in written order
  // The prompt stands for a command that may turn out to be forbidden, so `--yes` is no answer.
  bool possibly_forbidden = false;
  Conditions conditions;
  // Git may come upon a bare repository that lies in a work tree, and run what its config names.
  bool enters_bare_repository = false;
  // It would be another on a machine that cannot judge programs as they start.
  bool counts_on_supervision = false;
  StartTerms terms;
  bool is_unconfined = false;  // if it runs, it runs outside the sandbox
};

// With its reasons in order, without the commands that have none, and with its decision.
Verdict settled(Verdict verdict);

// Those under which the command with this text reaches hosts.
const Conditions& host_conditions_of(const Verdict& verdict, std::string_view command);

// The rule behind a reason, or null.
access::RuleRef rule_of(const Reason& reason);
// Such as "`git -C x push` reads as `git push`, forbidden by rules.star:4". Safe for a terminal.
std::string explain(const CommandVerdict& command, const Reason& reason);
// The reasons that decided, one a line, each with its justification.
std::string explain(const Verdict& verdict);

}  // namespace vaultc::judge
