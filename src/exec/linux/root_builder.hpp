#pragma once

// Puts a sandbox's root together from a Recipe's mounts, as bubblewrap would from their arguments.
// Each is copied from the host's own tree, which stays as it is, so their order alone decides what
// the command sees.

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <vector>

#include "backends/bwrap/bwrap.hpp"
#include "base/descriptor.hpp"
#include "exec/linux/mount_calls.hpp"

namespace vaultc::exec {

// Modes must not depend on the user's mask.
class PlainMask {
 public:
  PlainMask() = default;
  PlainMask(const PlainMask&) = delete;
  ~PlainMask() { umask(saved_); }

 private:
  mode_t saved_ = umask(0);
};

// In these, `path` is absolute and is taken from the open folder `root`. They throw if they cannot.
Descriptor must_open(int root, const std::string& path);
// Inside a file system of ours. Another command may be making the same.
Descriptor make_if_missing(int root, const std::string& path, FileKind kind);
void put_at(int root, const std::string& path, const Descriptor& mount);

Descriptor new_tmpfs(const char* mode);
// The same as bubblewrap's `--dev`, but for the terminals.
void add_devices(int root, int host);
// `console` is the host's name for the command's terminal, or empty.
void add_terminals(int root, int host, const std::string& console);
// Of standard output. Empty if that is no terminal.
std::string terminal_name();

class RootBuilder {
 public:
  // The root is hung over the open folder `place`, since only an attached mount can take others.
  RootBuilder(int host, int place) : host_(host), place_(place) {}

  // Makes one that shows or hides the host's files, or a link. The root comes first.
  void add(const bwrap::Mount& mount);
  // Puts in one that the caller has made.
  void add(const bwrap::Mount& mount, const Descriptor& made);
  int root() const { return root_.get(); }

  Descriptor finish() &&;

 private:
  Descriptor make(const bwrap::Mount& mount) const;
  void add_link(const bwrap::Mount& mount) const;

  int host_;
  int place_;
  Descriptor root_;
  // Those with mounts inside. There may be more of them than a process can have descriptors.
  std::vector<std::string> hidden_folders_;
};

}  // namespace vaultc::exec
