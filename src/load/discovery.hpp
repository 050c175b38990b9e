#pragma once

// Which policy applies when the command line names none: the user's own layers, then the
// project's, then the default posture if neither chose one.
//
// A project that was never trusted may only tighten, and its settings are ignored. A trusted one is
// loaded from the accepted copy. If its files have been edited since, they are loaded as a second
// version of the whole policy, and each decision is the stricter of the two. So no edit, whether it
// adds, changes, breaks or deletes a file, ends a restriction or moves the audit log.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/hidden_files.hpp"
#include "load/loader.hpp"
#include "load/organisation.hpp"
#include "load/project.hpp"

namespace vaultc::load {

enum class TrustState : std::uint8_t {
  no_project_policy,
  untrusted,
  unknown,     // the trust store is closed, as it is inside a sandbox; treated as untrusted
  trusted,     // the files are as they were accepted
  edited,      // the stricter of the copy and the files holds
  copy_alone,  // the edited files do not load
};

struct Discovered {
  std::unique_ptr<Loader> loader;
  std::optional<std::string> workspace;      // from trusted settings
  std::optional<std::string> audit_log;      // likewise
  bool is_audit_log_locked = false;          // no later settings move it
  std::vector<std::string> protected_files;  // beyond the policy's own files

  TrustState trust = TrustState::no_project_policy;
  std::optional<Diagnostic> edit_fault;  // for `copy_alone`
  // The real paths of the project's policy files and settings, of both versions, sorted.
  std::vector<std::string> project_files;
  Snapshot snapshot;  // of the version whose settings hold

  // If so, replacing any of `project_files` loosens nothing.
  bool has_accepted_copy() const {
    return trust == TrustState::trusted || trust == TrustState::edited ||
           trust == TrustState::copy_alone;
  }
};

// Which version of the project's policy to load.
enum class Trust : std::uint8_t {
  as_recorded,   // what is in force
  as_written,    // the files as they are, as if trusted, but reading no further for that
  under_review,  // the same for `vaultc trust`, which also reads outside the project to show it
  as_accepted,   // the copy alone
  left_out,
};

struct Search {
  std::string project;  // the real path of the Git work tree, else of the working folder
  std::string home;
  // Another project, in which the command runs. It can only add restrictions.
  std::optional<std::string> visited;
  Trust trust = Trust::as_recorded;
  TableMaker make_table;
  const Storage* disk = &disk_storage();
  LoadOptions load;
};

Discovered discover(const Search& search);

// `project_policy_files`, for a caller that loads each by itself. Throws if that would read
// anything that is hidden or outside the project.
std::vector<std::string> vetted_policy_files(const Search& search);

// Another of the project's files, read as its policy would be.
std::string read_project_file(const Search& search, const std::string& path);

// The user's own rules for one project, which "always" saves. They need no `trust`.
std::string user_file_for_project(const std::string& home, const std::string& project);

// Joins a locked machine's restrictions and audit log to a policy that was named.
void add_locked_restrictions(const std::string& home, Discovered& found);

}  // namespace vaultc::load
