#pragma once

// Judges a program as it starts, by its real arguments, with the matcher that judged the text. It
// is given plain data and gives plain data: the supervisor does the looking and the answering.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/disk.hpp"
#include "judge/command_rules.hpp"
#include "judge/start_terms.hpp"
#include "judge/surroundings.hpp"
#include "judge/verdict.hpp"
#include "judge/watched_names.hpp"

namespace vaultc::judge {

// How a process stands to the launch. It passes to children, and changes only at a start. The
// defaults are those of the launch's first process.
struct Lineage {
  bool is_scripts = true;    // the script's shell, or a wrapper or shell that it led to
  bool is_shown = true;      // and each step of that way is in the text
  bool is_approved = false;  // it is part of a command that a person approved
  std::size_t scope = neighbours_scope;

  Lineage off_the_line() const {
    return {.is_scripts = false, .is_shown = false, .is_approved = is_approved, .scope = scope};
  }

  bool operator==(const Lineage&) const = default;
};

// One file that the kernel is about to run.
struct StartedFile {
  std::vector<std::string> names;  // the path as given, each link on its way, and the file itself
  std::vector<std::string> arguments;  // with the name that it is called by
};

struct Start {
  std::vector<StartedFile> files;  // the program, and then the interpreter of each `#!` line
  Lineage lineage;
  bool may_be_planted = false;  // a command could have put it where the launch's PATH does not lead
  // As the process sees them. They are needed only where `StartJudge::reads_checkouts`.
  std::string folder;
  std::vector<std::string> variables;  // each as NAME=VALUE
  const host::Disk* disk = &host::empty_disk();
};

struct StartVerdict {
  Decision decision = Decision::allow;
  const CommandRule* rule = nullptr;  // the strictest, unless it is allowed
  std::string reading;                // such as "reads as `git push`"
  std::vector<AskedCommand> asked;    // what an approval covers
  bool is_scripts_own = false;        // it is what the text left in doubt
  Lineage lineage;                    // from here on, if it runs
};

class StartJudge {
 public:
  // `policy` must outlive this. `home` is what `~` means in a pattern.
  StartJudge(const policy::Policy& policy, std::string home, StartTerms terms = {});

  StartVerdict judge(const Start& start) const;
  // If not, a plain binary that is started by this path is allowed, and ends the script's line.
  bool may_matter(std::string_view path, const Lineage& lineage) const;
  // If not, every process may be taken for one that is off the script's line.
  bool needs_lineage() const;
  // Afterwards these are not asked about again.
  void approve(std::span<const AskedCommand> commands);

  // If not, it only tells the host scopes apart.
  bool restricts() const;
  bool reads_checkouts() const { return rules_.ask_about_pushes(); }

 private:
  class Hearing;

  const WatchedNames& names_for(const Lineage& lineage) const;

  const policy::Policy& policy_;
  std::string home_;
  StartTerms terms_;
  CommandRules rules_;
  WatchedNames names_everywhere_;
  WatchedNames names_on_the_line_;  // only where there is doubt to settle
};

// Whether a launch on these terms has restrictions to apply as its programs start.
bool restricts_starts(const policy::Policy& policy, const StartTerms& terms);

// For a program that some other program starts, anywhere in a sandbox.
StartVerdict judge_child(const policy::Policy& policy, std::span<const std::string> words,
                         const Surroundings& surroundings);

}  // namespace vaultc::judge
