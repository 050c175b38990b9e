#pragma once

// The changes to Git's protected files that the supervisor makes in a command's stead: a checked
// write of a config, and the removal of what a work tree that has gone left behind.
//
// The kernel never acts on such a call, so it does not matter that the command can change the
// call's paths, or the lock file, after we have read them.

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "exec/common/listener.hpp"
#include "plan/plan.hpp"
#include "supervisor/deeds.hpp"

namespace vaultc::supervisor {

class GitWork {
 public:
  struct Outcome {
    int error = 0;          // for the call
    std::string objection;  // if the change is refused
  };

  GitWork(const plan::Plan& plan, Deeds& deeds) : plan_(plan), deeds_(deeds) {}

  // Nothing if the call is not one of ours.
  std::optional<Outcome> take_over(const exec::Call& call, const exec::Found& target,
                                   const exec::Found& source);
  // Whether `path` is the pointer of a work tree that was removed, and so may be made anew.
  bool is_released(const std::string& path) const { return released_.contains(path); }
  // The command is let write `path`.
  void note_write(const std::string& path);

 private:
  // From the Git folder; empty for a path that is not beneath it.
  std::string_view inner_path(std::string_view path) const;
  bool is_only_protected(const std::string& path) const;
  bool is_guarded_config(const std::string& path) const;
  bool is_own_folder(const std::string& git_folder, const std::string& work_tree) const;
  bool is_left_by_a_work_tree(const std::string& path) const;
  Outcome write_config(const exec::Found& target, const exec::Found& lock);
  Outcome remove(const exec::Found& target);

  const plan::Plan& plan_;
  Deeds& deeds_;
  std::set<std::string> released_;
};

}  // namespace vaultc::supervisor
