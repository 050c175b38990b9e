#pragma once

// What happens during a launch, as plain data. The engine records it, and the command line words
// it.

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "access/files.hpp"
#include "access/limits.hpp"
#include "plan/host_events.hpp"
#include "plan/request_events.hpp"

namespace vaultc::plan {

struct PathRefused {
  access::Access access = access::Access::write;
  std::string path;                   // holds no link
  FileKind kind = FileKind::missing;  // of what is there now
  access::RuleRef rule;               // null where no rule grants it
  bool is_new_folder = false;         // the call would have made one
  std::string objection;              // to a change of Git's config, such as "it sets core.pager"
};

// Only while learning: a path in the home folder, outside the workspace, that was not refused.
struct PathUsed {
  access::Access access = access::Access::write;
  std::string path;                   // holds no link
  FileKind kind = FileKind::missing;  // of what was made, or found
};

struct CallRefused {
  std::string name;
  access::RuleRef rule;  // null where the base profile leaves it out
};

// A program was judged as it started, and failed with EACCES.
struct ProgramRefused {
  enum class Cause : std::uint8_t {
    forbidden,
    declined,       // by the person who was asked
    nobody_to_ask,  // a prompt, with no terminal
    unreadable,     // what it would run could not be seen
  };

  Cause cause = Cause::forbidden;
  std::string command;   // its name and arguments, quoted for a shell; not yet safe for a terminal
  std::string reading;   // such as "reads as `git push`"; empty where the command shows it plainly
  access::RuleRef rule;  // null for `unreadable`
};

// A program waits to start until this is answered. The fields are as above.
struct ProgramQuestion {
  QuestionId id = 0;
  std::string command;
  std::string reading;
  access::RuleRef rule;
  bool is_scripts_own = false;  // the script's shell starts it, and not some program
  bool is_undoable = false;     // so is each rule that asks
};

// Something became of a file that is guarded, or that may run later.
struct FileNews {
  enum class What : std::uint8_t {
    set_aside,         // `detail` is its new name
    cannot_set_aside,  // `detail` is why
    appeared,          // the command may have made it
    link_put_back,
    nested_repository,  // was made or configured
    guard_lost,         // it was replaced and cannot be guarded again, so the command was ended
    config_refused,     // a change to a Git config that no rule names; `detail` is why
    not_replaced,       // by Git, since it is protected
    hidden_but_tracked,
    runs_later,  // and was changed; `detail` names any others
  };

  What what = What::appeared;
  std::string path;
  std::string detail;
};

// A command met a limit. It is ended, with all that it started.
struct LimitReached {
  access::Bound bound;
  std::optional<std::uint64_t> seen;  // where it was sampled
};

struct CommandEnded {
  int wait_status = 0;
  std::vector<std::string> ended_with_it;  // the programs that it had left running
  bool lost_its_session = false;
};

using Event = std::variant<PathRefused, PathUsed, CallRefused, HostRefused, HostReached,
                           HostQuestion, FileNews, CommandEnded, LimitReached, ProgramRefused,
                           ProgramQuestion, RequestRefused, CredentialUsed>;

}  // namespace vaultc::plan
