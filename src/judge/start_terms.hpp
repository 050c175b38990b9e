#pragma once

// What the judging of a script's text leaves to the judging of its programs, as they start.

#include <cstddef>
#include <vector>

#include "policy/conditions.hpp"
#include "shell/script.hpp"

namespace vaultc::judge {

// Indices into `StartTerms::host_scopes`. Those of the commands that match as written follow.
inline constexpr std::size_t neighbours_scope = 0;
inline constexpr std::size_t suspects_scope = 1;  // may match: the prompts hold, but no grant
inline constexpr std::size_t scope_limit = 250;

// A command of the text that a `when` follows, or a wrapper or shell on the way to one.
struct ShownCommand {
  std::vector<shell::Word> words;
  std::size_t scope = neighbours_scope;
  bool leads_on = false;  // what it starts is in the text too
  // It has no grant to steal, or the policy or the text spells a path for the program.
  bool may_be_projects_own = false;
};

// A command that the verdict asks about. If the script runs, that has been approved.
struct AskedCommand {
  const policy::CommandRule* rule = nullptr;
  std::vector<shell::Word> words;
};

struct StartTerms {
  bool settles_doubt = false;  // every restriction holds for what the script's shell starts
  // Empty where all the script's commands have the same hosts.
  std::vector<policy::Conditions> host_scopes;
  bool has_suspects = false;  // a command that is not among those shown may match a `when`
  std::vector<ShownCommand> shown;
  std::vector<AskedCommand> asked;
};

}  // namespace vaultc::judge
