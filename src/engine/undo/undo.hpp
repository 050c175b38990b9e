#pragma once

// `vaultc undo`. The policy only says which files are protected and where the log is, so one that
// a command has broken does not stand in the way.

#include <memory>
#include <string>
#include <vector>

#include "checkpoint/history.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

class Undo {
 public:
  Undo(const Options& options, checkpoint::ProgressReport report);

  const std::string& workspace() const { return subject_.workspace; }
  const std::string& working_folder() const { return context_.working_folder; }
  // `path` may be relative to the current folder. No link in the workspace is followed.
  std::string absolute(const std::string& path) const;
  // Whether commands are kept from writing it, so that it was probably the user who changed it.
  bool is_protected(const std::string& path) const;

  std::vector<checkpoint::Checkpoint> list() const { return checkpoint::list(subject_); }
  checkpoint::Preview preview(const checkpoint::UndoRequest& request) const {
    return checkpoint::preview(subject_, request);
  }
  // Throws while a session in this workspace has a process.
  void require_idle_sessions() const;
  // `show` comes before anything is changed. If a person has `agreed` to a preview, it throws
  // unless the same changes are still to be made.
  checkpoint::Undone restore(const checkpoint::UndoRequest& request,
                             const checkpoint::Preview* agreed,
                             const std::function<void(const checkpoint::Preview&)>& show) const;

 private:
  compile::ProjectContext context_;
  std::string project_;
  std::unique_ptr<const Engine> engine_;  // null if the policy does not load
  access::Files files_;
  checkpoint::Subject subject_;
};

}  // namespace vaultc::engine
