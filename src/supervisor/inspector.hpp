#pragma once

// A launch's `vault-gateway`, and the process that reads secrets for it.
//
// The reader is a forked copy of vaultc, outside every sandbox. It is a process of its own because
// a source may take a while, during which the command's system calls must still be answered, and
// because what a command leaves running in a session outlasts this process.

#include <sys/types.h>

#include <functional>
#include <string>

#include "gateway/inspection.hpp"

namespace vaultc::supervisor {

// By a rule's number. Throws, with the reason, if there is no secret.
using SecretReader = std::function<std::string(std::uint32_t rule)>;

class Inspector {
 public:
  // `read_secret` is empty if no rule has one. Call it before there are threads. Throws if
  // `program` does not start.
  Inspector(const std::string& program, const gateway::InspectorSetUp& set_up,
            const SecretReader& read_secret);
  Inspector(const Inspector&) = delete;
  // Gives its connections a moment to end, and then ends both processes.
  ~Inspector();

  const std::string& certificate() const { return certificate_; }  // PEM
  const gateway::InspectorDoor& door() const { return door_; }
  // Both then go on until nobody has the door any more.
  void abandon();

 private:
  void end();

  gateway::InspectorDoor door_;
  std::string certificate_;
  pid_t inspector_ = 0;
  pid_t reader_ = 0;
};

}  // namespace vaultc::supervisor
