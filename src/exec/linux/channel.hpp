#pragma once

// Messages between vaultc and its processes in the sandbox. Each may carry a descriptor.

#include <cstdint>
#include <optional>

#include "base/descriptor.hpp"

namespace vaultc::exec {

struct Message {
  enum class Kind : std::int32_t {
    redirected_listener,
    proxy_listener,
    name_server,
    name_server_stream,
    ready,     // the mounts are made
    observer,  // seccomp's listener
    stopped,   // the value is the signal
    resume,    // answers each `stopped`; the value is whether to continue the command
    ended,     // the value is the `wait` status
    signal,    // for the command
    socket,    // asks for, or gives, a socket in the sandbox's network; the value is its family
  };

  Kind kind = Kind::ready;
  std::int32_t value = 0;
  Descriptor descriptor;
};

struct Channel {
  Descriptor outer;
  Descriptor inner;
};

Channel make_channel();
void send_message(int channel, Message::Kind kind, int value = 0, int descriptor = -1);
// Nothing once the other end has gone.
std::optional<Message> receive_message(int channel);

}  // namespace vaultc::exec
