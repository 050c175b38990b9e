#pragma once

// A loaded policy: plain data, as written. It owns its text, so a copy outlives the Loader that
// made it. Nothing here depends on a workspace or a command.

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "access/hosts.hpp"
#include "access/lattice.hpp"
#include "access/limits.hpp"
#include "access/syscalls.hpp"
#include "base/source.hpp"
#include "policy/pattern.hpp"

namespace vaultc::policy {

using access::Decision;
using access::Standing;

// What every rule has.
struct Rule {
  access::RuleId id;
  Decision decision = Decision::allow;
  Standing standing = Standing::trusted;
  std::string justification;
  Span call;       // the builtin's call, which may be inside a function or an `@std` module
  Span statement;  // the outermost call that led to it; the same for a rule written directly
  std::string_view made_summary;  // for the base profile, whose rules are made when vaultc is built
  bool is_implied = false;        // by the `credential_rule` whose source it hides
};

struct CommandRule : Rule {
  Pattern pattern;
  std::vector<Pattern> unless;
  bool has_example = false;    // a `match` one
  bool children = false;       // a restriction that holds for every process in the sandbox
  bool is_undoable = false;    // a prompt that a checkpoint may answer
  bool is_unconfined = false;  // from `unconfined_rule`

  // Roughly what matching one word against it costs.
  std::size_t weight() const;
};

// An index into `Policy::conditions`.
using When = std::optional<std::size_t>;

struct HostRule : Rule {
  access::HostPattern host;
  access::Ports ports;
  std::vector<access::HostPattern> unless;
  When when;

  // The plain catch-all, which sets the default instead of joining the lattice.
  bool is_catch_all() const;
};

struct RequestRule : Rule {
  access::HostAndPorts site;
  access::RequestPattern pattern;
  std::vector<access::RequestPattern> unless;
  When when;
};

struct CredentialRule : Rule {
  access::HostAndPorts site;
  std::string variable;
  access::SecretSource source;
  When when;
};

// Marks the protections that keep a policy as it is, which `vaultc allow` never lifts. The build
// fails if the base profile does not use these very words.
inline constexpr std::string_view own_files_justification =
    "This is part of the policy. Ask the user to change it.";

struct PathRule : Rule {
  std::string path;  // as written: absolute, relative, or from `~` or `$NAME`
  access::AccessSet access = access::file_access;
  std::vector<std::string> unless;
  When when;
  bool is_scratch = false;  // a grant whose writes never reach the folder itself
};

struct VariableRule : Rule {
  std::string name;  // a glob
  When when;
};

struct SyscallRule : Rule {
  std::string name;
};

// From `publish_port`.
struct PortRule : Rule {
  std::uint16_t port = 0;
};

// One call of `limits`.
struct LimitRule : Rule {
  access::Amounts amounts;
  When when;
};

// One call of `defaults`; only the arguments given count.
struct Defaults : Rule {
  std::optional<Decision> command;
  std::optional<bool> read_only;
  std::optional<bool> read_outside;
  std::optional<access::UnlistedSyscall> unlisted_syscall;
};

// From `host_executable`: a program's name to the paths that it may have.
using Executables = std::map<std::string, std::vector<std::string>, std::less<>>;

struct Policy {
  std::vector<CommandRule> commands;    // in order of definition
  std::vector<CommandRule> unconfined;  // these speak only of a command that stands alone
  std::vector<HostRule> hosts;
  std::vector<RequestRule> requests;
  std::vector<CredentialRule> credentials;
  std::vector<PathRule> paths;
  std::vector<VariableRule> variables;
  std::vector<SyscallRule> syscalls;
  std::vector<PortRule> ports;
  std::vector<LimitRule> limits;
  std::vector<Defaults> defaults;
  std::vector<Pattern> conditions;  // the distinct `when` patterns
  Executables executables;          // from trusted files only
  std::uint32_t rule_count = 0;     // the highest number in a rule's `id`

  std::vector<std::shared_ptr<const Source>> sources;  // keeps every Span above alive
  // All that were read from disk, modules included, by absolute path.
  std::map<std::string, const Source*> files;

  // The default for commands: the strictest that was set, or `prompt`.
  access::Fallback command_fallback() const;
  bool sets_command_default() const;
};

// The rule as one line of Starlark, without examples or justification.
std::string summary(const CommandRule& rule);
std::string summary(const HostRule& rule, const Policy& policy);
std::string summary(const RequestRule& rule, const Policy& policy);
std::string summary(const CredentialRule& rule, const Policy& policy);
std::string summary(const PathRule& rule, const Policy& policy);
std::string summary(const VariableRule& rule, const Policy& policy);
std::string summary(const SyscallRule& rule);
std::string summary(const PortRule& rule);
std::string summary(const LimitRule& rule, const Policy& policy);
std::string summary(const Defaults& call);

// Made on demand, since most rules are never spoken of. Compare two by their `id`.
access::RuleRef describe(const Rule& rule, std::string summary);

}  // namespace vaultc::policy
