#pragma once

#include <optional>
#include <set>
#include <string>

#include "access/lattice.hpp"
#include "host/disk.hpp"

namespace vaultc::judge {

// Where commands would run.
struct Surroundings {
  std::string workspace;
  std::string working_folder;
  std::string home;
  // `$TMPDIR` as the command will have it: empty if it is unset, and none if that is not known.
  std::optional<std::string> tmpdir;
  // Nothing will confine the command, so a hidden path among its operands must prompt.
  bool unconfined = false;
  // It will be launched with Git told to refuse a bare repository that it merely comes upon.
  bool git_is_guarded = false;
  // A push that names no branch is judged by the one that is checked out now.
  bool reads_checkouts = false;
  const host::Disk* disk = &host::real_disk();
};

// What the caller knows for one judging.
struct Circumstances {
  bool judges_starts = false;  // a supervisor will see each program as it starts
  bool follows_hosts = false;  // and can tell whose each connection is
  // These two take a table of paths, so they are found out only when a first judging needs them.
  std::set<access::RuleId> idle_grants;
  bool bystanders_name_a_grant = false;
};

}  // namespace vaultc::judge
