#include <unistd.h>

#include <array>

#include "exec/common/child.hpp"
#include "host/environment.hpp"
#include "supervisor/session/keeper.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::string_view keeper_argument = "--keep-session";
constexpr int listener_descriptor = 3;
constexpr int first_connection_descriptor = 4;

}  // namespace

exec::Channel start_keeper(const SetUp& set_up, const Descriptor& listener) {
  exec::ChannelPair connection = exec::make_channel();
  const std::vector<std::string> command = {host::own_program(), std::string(keeper_argument)};
  // Twice, so that it is nobody's to wait for. It starts afresh, to shed the policy's memory.
  const pid_t go_between = exec::start_child("start the session", [&] {
    exec::leave_the_caller();
    if (fork() != 0) return;
    exec::renumber_descriptors(std::array{listener.get(), connection.inner.descriptor()},
                               listener_descriptor);
    exec::execute(command, host::environment());
  });
  exec::wait_for(go_between);
  send_set_up(connection.outer, set_up);
  return std::move(connection.outer);
}

void serve_if_keeper(std::span<char*> words) {
  if (words.size() != 2 || words[1] != keeper_argument) return;
  exec::finish_child([] {
    exec::seal_descriptors();
    keep_session(Descriptor(listener_descriptor),
                 exec::Channel(Descriptor(first_connection_descriptor)));
  });
}

}  // namespace vaultc::supervisor
