#pragma once

// Whether a checkpoint may answer a prompt. It takes two things: that only `undoable` rules ask,
// and that nothing the command can write lies outside the checkpoint.

#include <optional>
#include <string>
#include <vector>

#include "compile/compile.hpp"
#include "engine/undo/checkpointer.hpp"
#include "exec/common/executor.hpp"

namespace vaultc::engine {

// Such as "the command may also write /srv/data"; empty if a checkpoint would hold all that it can
// change.
std::string reach_beyond_checkpoint(const plan::Plan& plan, bool has_mounts);

// Before a launch. `verdict` is of the script, or else of the launch's command. True if a
// checkpoint was taken that answers its prompt.
bool answer_with_checkpoint(const Engine& engine, Checkpointer& checkpointer,
                            const judge::Verdict& verdict, const std::optional<std::string>& script,
                            compile::LaunchTerms launch, const exec::Withheld& withheld);

struct HookCheckpoint {
  bool answers = false;  // if so, it will at the launch too
  std::string obstacle;  // why not, where only `undoable` rules ask
};

// The same for a hook.
HookCheckpoint answer_hook_with_checkpoint(const Engine& engine, const Audit& audit,
                                           const judge::Verdict& verdict,
                                           const std::string& script);

}  // namespace vaultc::engine
