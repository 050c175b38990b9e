#pragma once

// The files as a command sees them, looked at from outside its sandbox.

#include <sys/types.h>

#include <string>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// Enough of a disk to follow links. `root` is the command's root folder, and `thread` the one that
// `/proc/self` then means.
class CommandDisk : public host::Disk {
 public:
  CommandDisk(int root, pid_t thread) : root_(root), thread_(thread) {}

  host::FileStatus status(const std::string& path) const override;
  std::string link_target(const std::string& path) const override;
  bool list(const std::string&,
            const std::function<void(const host::FolderEntry&)>&) const override {
    return false;
  }
  std::string read_start(const std::string&) const override { return {}; }

 private:
  int root_;
  pid_t thread_;
};

Found find_for_command(int root, pid_t thread, const std::string& path, LastLink last);

// `path` holds no link.
host::FileStatus status_for_command(int root, const std::string& path);

}  // namespace vaultc::exec
