#pragma once

// What the engine and the supervisor ask of an executor: create a sandbox, start a command in it,
// close it. An executor applies a Recipe and decides nothing. Each `exec/OS/` defines
// `lone_sandbox`, and the build picks one.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/recipe/recipe.hpp"
#include "base/diagnostic.hpp"
#include "exec/common/executor.hpp"
#include "exec/common/listener.hpp"
#include "exec/common/network_access.hpp"
#include "exec/common/signals.hpp"

namespace vaultc::exec {

// The sandbox could not be made, and nothing has run. Weaker abilities, or a newer Plan, may do.
class CannotStart : public Error {
 public:
  explicit CannotStart(const std::string& complaint)
      : Error(ErrorCode::sandbox, "the sandbox could not be made: " + complaint,
              "`vaultc doctor` tests each layer") {}
};

struct Ending {
  int wait_status = 0;
  std::vector<std::string> ended_with_it;  // the programs that the command had left running
};

// What a command's processes hold together.
struct Usage {
  std::uint64_t memory = 0;  // in bytes
  std::uint64_t processes = 0;
};

// One command's sandbox. The steps come in the order in which they are declared.
class Sandbox {
 public:
  // Ends every process that is left, unless `abandon` was called.
  virtual ~Sandbox() = default;

  virtual recipe::Abilities abilities() const = 0;
  // As the command will name it.
  virtual std::string temporary_folder() const = 0;
  // What the back ends must know of this machine.
  virtual recipe::Machine survey(const plan::Plan& plan) = 0;
  // Gives the gateway its way into the sandbox's network. The Recipe must outlive this object.
  virtual NetworkAccess create(const recipe::Recipe& recipe) = 0;
  // What `SharedSpace::end_processes_of` knows the command's processes by; -1 if nothing.
  virtual int identity() const { return -1; }
  virtual void start(const HeldSignals& signals) = 0;

  // Polls readable when `take_ending` has work to do; -1 where SIGCHLD says so instead.
  virtual int news() const = 0;
  // Once, when the command has ended. If it has stopped, this process stops too, for the shell.
  virtual std::optional<Ending> take_ending() = 0;
  virtual void pass_on(Signal signal) = 0;
  // So that this process can read the terminal. Nothing need be done where it shares that already.
  virtual void take_terminal() {}
  virtual void return_terminal() {}
  // Null where this machine cannot show a command's system calls.
  virtual Listener* listener() = 0;

  // A mount guards a name only until a program outside replaces that file.
  // Polls for urgent data when a mount has gone; -1 where there are no mounts.
  virtual int mount_news() const = 0;
  virtual bool is_unguarded(const std::string& path) const = 0;
  // For every process of the command, if that can be done.
  virtual void guard(const std::string& path, bool hides_it) = 0;

  // Puts the host's folder `plain` over `folder`, for every process. False if that cannot be done.
  virtual bool add_layer(const std::string& /*plain*/, const std::string& /*folder*/) {
    return false;
  }

  // Before `create`: has the kernel hold what it can of these. `abilities` then says which.
  virtual void set_limits(const access::Limits& /*limits*/) {}
  // Whether the kernel has had to enforce one of those.
  virtual bool has_met_limit(access::Resource /*resource*/) const { return false; }
  // Up to `memory_of_interest`, what processes share may be counted for each, which is quicker.
  virtual Usage usage(std::uint64_t /*memory_of_interest*/) const { return {}; }

  // Whether anything that the command started still runs.
  virtual bool has_processes() const = 0;
  // Ends all of them, and waits for that. `take_ending` and the listener's `status` still work.
  virtual void close() = 0;
  // Leaves them to a forked copy of this object.
  virtual void abandon() = 0;
};

std::unique_ptr<Sandbox> lone_sandbox(const recipe::Abilities& abilities);

}  // namespace vaultc::exec
