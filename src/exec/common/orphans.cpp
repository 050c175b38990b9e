#include "exec/common/orphans.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <string>
#include <thread>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"

namespace vaultc::exec {

bool orphans_are_cleared_away() {
  Pipe birth = make_pipe();
  const pid_t parent = start_child("start a probe", [&] {
    if (fork() == 0) write_all(birth.write_end.get(), std::to_string(getpid()));
  });
  birth.write_end.reset();
  wait_for(parent);
  constexpr std::size_t longest_id = 16;
  const auto orphan = parse_number<pid_t>(read_all(birth.read_end.get(), longest_id).value_or(""));
  if (!orphan) throw Error(ErrorCode::sandbox, "a probe could not start");

  constexpr std::chrono::milliseconds patience{50};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (kill(*orphan, 0) == 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace vaultc::exec
