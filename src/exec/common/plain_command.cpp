#include "exec/common/plain_command.hpp"

#include <unistd.h>

#include "base/diagnostic.hpp"
#include "exec/common/child.hpp"
#include "exec/common/child_command.hpp"

namespace vaultc::exec {

int run_without_sandbox(std::span<const std::string> command,
                        std::span<const std::string> environment, const std::string& folder) {
  HeldSignals signals;
  const pid_t id = start_child("start the command", [&] {
    enter_folder(folder);
    seal_descriptors();
    block_only(signals.originally_blocked());
    execute(command, environment);
  });
  ChildCommand child(Group::ours);
  child.adopt(id);
  std::vector<pollfd> nothing_else;
  for (std::vector<Signal> came = signals.catch_them();;
       came = signals.wait(nothing_else, std::nullopt)) {
    for (const Signal signal : came) {
      if (signal.number != SIGCHLD) child.pass_on(signal);
    }
    if (const std::optional<int> status = child.take_ending()) return *status;
  }
}

}  // namespace vaultc::exec
