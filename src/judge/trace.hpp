#pragma once

// The first stage of judging: a script to the commands that it may run, and the doubts that remain.
// No rule is looked at, and no disk.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/folders.hpp"
#include "judge/surroundings.hpp"
#include "programs/wrappers.hpp"

namespace vaultc::judge {

// Each says why a command may run what the text does not show, as in "nests too deeply".
using Doubts = std::vector<std::string>;

// A command seen from one depth: `sudo git push` has the layers `sudo git push` and `git push`.
struct Layer {
  programs::Words words;
  std::span<const shell::Assignment> assignments;
  std::optional<programs::Invocation> invocation;  // none if the program is not known
  Folders folders;
  // Tainted: it stands behind something that no allow holds through.
  bool is_tainted_from_outside = false;
  bool is_tainted = false;  // by that, or by its own assignments
  bool hides_code = false;  // as `source` does
  bool leads_on = false;    // it starts commands, all of them just as the text shows
};

// A script or a command that another command was given, as with `sh -c` or `find -exec`.
struct Handover {
  std::size_t command = 0;  // that was given it
  std::string word;         // an allow that spells this covers all of it
};

// One command as the user sees it, through all of its wrappers.
struct TracedCommand {
  std::string text;
  std::vector<Layer> layers;
  std::span<const shell::Redirection> redirections;
  Folders folders;
  Doubts doubts;
  std::optional<std::size_t> handover;  // the nearest that it is part of
  bool has_unknown_input = false;       // a here-document or here-string with expansions
  bool needs_no_rule = false;           // it runs no program of its own
  bool is_incidental = false;           // and counts for nothing in `when`
};

struct Trace {
  std::vector<TracedCommand> commands;  // in written order; each after the one that it was given to
  std::vector<Handover> handovers;
  FolderTable folders;
  bool sets_git_folder = false;  // through `GIT_DIR` or the like
  bool may_change_tmpdir = false;

  // What the spans above point into.
  std::vector<std::unique_ptr<const shell::Script>> scripts;
  std::vector<std::vector<programs::Launched>> launches;
};

// The layer's words, loose enough to fit whatever its program is really given.
std::vector<shell::Word> words_to_expect(const TracedCommand& command, const Layer& layer);

// `executables` says which paths are the programs that their names suggest.
Trace trace_script(std::string_view text, const Surroundings& surroundings,
                   const policy::Executables& executables);
Trace trace_command(std::span<const std::string> words, const Surroundings& surroundings,
                    const policy::Executables& executables);

}  // namespace vaultc::judge
