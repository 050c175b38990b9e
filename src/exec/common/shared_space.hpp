#pragma once

// What the commands of a session share. The session's keeper creates it, and each command's own
// `vaultc run` makes a sandbox in it. Each `exec/OS/` defines the free functions.

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "exec/common/sandbox.hpp"

namespace vaultc::exec {

// How a command gets in.
struct Entrance {
  recipe::Sharing sharing = recipe::Sharing::temporary_folder;
  bool fresh_proc = true;
  bool nftables = true;
  std::string temporary_folder;  // on the host, if that is all that is shared
  Descriptor first_process;      // which holds the namespaces, if there are any
};

struct RunningProcess {
  std::string id;  // as the session's commands see it
  std::string command;
};

class SharedSpace {
 public:
  // Ends every process in its namespaces, and waits for that.
  virtual ~SharedSpace() = default;

  virtual const Entrance& entrance() const = 0;
  // Once. It has no doors unless the network is shared.
  virtual NetworkAccess take_network_access() { return {}; }
  // Polls readable if the space has been destroyed.
  virtual int news() const { return -1; }
  virtual std::vector<RunningProcess> processes() const { return {}; }
  // `identity` is a sandbox's.
  virtual void end_processes_of(const Descriptor& /*identity*/) {}
};

// As much as the machine can share.
std::unique_ptr<SharedSpace> create_shared_space(const recipe::Abilities& hoped_for);
// For a machine that can share no namespaces.
std::unique_ptr<SharedSpace> shared_folder();

// `entrance` must outlive the sandbox.
std::unique_ptr<Sandbox> session_sandbox(const recipe::Abilities& abilities,
                                         const Entrance& entrance);

// What the session's commands know as their temporary folder.
Descriptor open_temporary_folder(const Entrance& entrance);

// Whether the other end of a Unix socket is the user's, and sees the files that we see. No command
// under mounts does.
bool is_our_peer(const Channel& connection);

}  // namespace vaultc::exec
