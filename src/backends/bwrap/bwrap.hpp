#pragma once

// The Plan as mounts, and those as bubblewrap's arguments.
//
// A mount is made wherever a place differs from its parent. Renaming a folder would carry the
// mounts inside it away and free their names, so each writable folder above a guarded place is
// mounted on itself: a mount point cannot be renamed. Nothing is mounted on a missing path, which
// would leave a placeholder behind, except in the private temporary folder.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "plan/fidelity.hpp"

namespace vaultc::bwrap {

struct Mount {
  enum class Kind : std::uint8_t {
    read_only,
    writable,
    device,
    hidden_file,
    hidden_folder,
    temporary,
    devices,
    processes,
    link,
    private_file,
    scratch,  // a layer over the host's folder, which the caller has mounted at `source`
  };

  Kind kind = Kind::read_only;
  std::string path;
  std::string target;          // of a link
  std::string source;          // of a layer, or of a temporary folder that is not a new one
  int descriptor = -1;         // holds a private file's content
  bool may_be_absent = false;  // the Plan is for another machine
  bool on_host_tree = false;   // its parent shows the host's files
  bool has_children = false;
  bool reads_as_empty = false;  // a hidden file that can be opened
  bool is_read_only = false;    // `/proc`, for every user
};

// Content that the command sees, read-only, in place of one of the host's files.
struct PrivateFile {
  std::string path;  // of a regular file that exists, or a new one in `/dev`; holds no link
  int descriptor = -1;
};

struct Options {
  bool fresh_proc = true;
  // The kernel's settings in `/proc` yield to root's id alone, with no capability.
  bool may_be_root = true;
  // Without `--perms`, a hidden folder can be listed, and shows only what is granted inside it.
  bool sets_modes = true;
  bool dies_with_parent = true;
  bool own_network = true;  // false where the caller has made the network namespace
  bool staged = false;      // the caller has put most of the mounts together, at `staged_root`
  std::vector<std::string> hidden_sockets;  // the host's, where Landlock cannot keep them out
  std::vector<PrivateFile> private_files;   // one that the Plan hides stays hidden
};

// Parents come first.
std::vector<Mount> mounts(const plan::Plan& plan, const Options& options = {});
// Whether a staging caller makes this one, so that bubblewrap need not.
bool is_staged(const Mount& mount);
// bubblewrap needs this folder to exist, and nothing in it.
inline constexpr const char* staged_root = "/tmp";

// Without the program's name or the command.
std::vector<std::string> arguments(const plan::Plan& plan, std::span<const Mount> mounts,
                                   const Options& options = {});

// The gateway brings private copies of `/etc/hosts` and `/etc/resolv.conf`. Of any other
// `private_files`, only the paths count here.
plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway = false,
                              std::span<const PrivateFile> private_files = {},
                              plan::Graded graded = plan::Graded::all_rules);

}  // namespace vaultc::bwrap
