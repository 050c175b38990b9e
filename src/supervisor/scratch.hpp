#pragma once

// Keeps the scratch layers true while a command runs. A scratch folder that was missing appears
// when the command first needs it, so that no user gets a folder for each toolchain there is. And
// an overlay goes stale when its folder changes, so a write through a real grant retires it.

#include <set>
#include <string>
#include <vector>

#include "exec/common/sandbox.hpp"
#include "plan/plan.hpp"

namespace vaultc::supervisor {

class ScratchFolders {
 public:
  ScratchFolders(const plan::Plan& plan, const recipe::Recipe& recipe, exec::Sandbox& sandbox);

  // Sees each call before it is judged. True if it has answered it.
  bool prepare_for(const exec::Call& call, exec::Listener& listener);
  // A write ends after its call was seen, and where calls cannot be seen, any may have been made.
  void retire_written_layers(bool were_calls_seen) const;

 private:
  bool is_awaited(const std::string& path) const;
  void add_layers_for(const std::string& path);
  void note_real_write(const std::string& path);

  const plan::Plan& plan_;
  const std::string& store_;
  exec::Sandbox& sandbox_;
  std::vector<recipe::Layer> awaited_;
  std::vector<std::string> really_writable_;  // scratch folders, in whole or in part
  std::set<std::string> written_;
};

}  // namespace vaultc::supervisor
