#pragma once

// The Plan: what one launch may touch, with `when`, `~`, `$NAME` and links already resolved. It
// says nothing of how. It holds the file rules twice: `files` as patterns, for back ends that
// judge paths as they are used, and `places` as the files that exist now, for those that attach
// rights to them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "access/files.hpp"
#include "access/hosts.hpp"
#include "access/limits.hpp"
#include "access/syscalls.hpp"
#include "access/variables.hpp"
#include "base/path.hpp"

namespace vaultc::plan {

enum class Platform : std::uint8_t { gnu_linux, macos, windows };

std::string_view name_of(Platform platform);
PathStyle style_of(Platform platform);

enum class Backing : std::uint8_t {
  host,       // the host's own file
  created,    // a folder granted for writing that the executor makes first
  temporary,  // the private, empty temporary folder (Linux), or a restricted name inside it
  // Writes go to a layer that is dropped afterwards. If it is missing, it appears when it is
  // needed.
  scratch,
};

// A path that a rule names. Its rights hold beneath it, down to the next place.
struct Place {
  std::string path;  // holds no link
  // Never `link`. It is `missing` only where it is not the host's, or the Plan is for another
  // machine.
  FileKind kind = FileKind::folder;
  Backing backing = Backing::host;
  access::AccessSet allowed;
  std::vector<access::RuleRef> rules;  // why this is a place
  bool reads_as_empty = false;         // a hidden file that its program must be able to open

  bool can(access::Access access) const { return allowed.has(access); }
};

// A protected name in a writable folder that no mount can hold: it is missing, or it is a link.
struct Watch {
  enum class Response : std::uint8_t { set_aside, report };

  std::string path;         // its existing ancestors hold no link
  std::string link_target;  // what it points to now; empty if it is missing
  Response response = Response::set_aside;
  access::RuleRef rule;
};

// A protected glob, whose later matches nothing can stop.
struct WatchedPattern {
  access::PathPattern pattern;
  access::RuleRef rule;
};

struct Link {
  std::string path;
  std::string target;
};

// A rule on commands that asks more of `run` than a verdict.
struct CommandDuty {
  access::RuleRef rule;
  bool children = false;
  bool is_undoable = false;
  bool is_unconfined = false;
};

struct Plan {
  Platform platform = Platform::gnu_linux;
  std::string workspace;
  std::string home;
  std::string working_folder;
  std::string temporary_folder;
  std::vector<std::string> command;  // may be empty

  access::Files files;
  access::RuleRef read_only_rule;    // the `defaults` call that chose "read-only", if one did
  access::RuleRef read_inside_rule;  // the one that chose `read_outside = False`
  std::vector<Place> places;         // sorted, so parents come first; on POSIX "/" is one
  std::vector<Watch> watches;
  std::vector<WatchedPattern> watched_patterns;
  // The Git folder in which a command could make a submodule; empty if there is none.
  std::string watched_git_folder;
  // Each folder that has a layer of its own, or would for a command with no real grant there.
  std::vector<std::string> scratch_folders;
  bool is_learning = false;  // the home folder is one of those, and its use is reported
  std::vector<Link> links;   // on the way to what is granted

  access::Hosts hosts;  // of all the script's commands together
  // Where they differ between its commands, `hosts` split up. The first is for every process that
  // no `when` follows, and each is one client of the gateway.
  std::vector<access::Hosts> host_scopes;
  std::vector<CommandDuty> command_duties;
  std::vector<std::uint16_t> published_ports;
  std::vector<access::RuleRef> port_rules;  // those that publish one
  access::Variables variables;
  access::Syscalls syscalls;
  access::Limits limits;

  // The nearest place at or above `path`, or null.
  const Place* place_of(std::string_view path) const;
  // The place at `path` itself, or null.
  const Place* place_at(std::string_view path) const;
  // The nearest one strictly above it, or null.
  const Place* parent_of(const Place& place) const;
};

// Whether `path` lies in the private temporary folder (Linux), where no grant shows the host's
// file.
bool is_private(const Plan& plan, std::string_view path);

enum class RuleKind : std::uint8_t { path, host, request, credential, variable, syscall, limit };

constexpr bool is_about_network(RuleKind kind) {
  return kind == RuleKind::host || kind == RuleKind::request || kind == RuleKind::credential;
}

struct PlannedRule {
  access::RuleRef rule;
  RuleKind kind = RuleKind::path;
  std::vector<const access::PathEntry*> paths;  // none for a `defaults` call
  const access::HostEntry* host = nullptr;      // null for a catch-all
  const access::Amounts* amounts = nullptr;     // for a limit
};

// Every rule in the Plan once, the base profile's included, in a reproducible order.
std::vector<PlannedRule> rules_of(const Plan& plan);

// The versioned JSON of `compile --target plan`.
std::string to_json(const Plan& plan);

}  // namespace vaultc::plan
