#pragma once

// Bytes with open descriptors, over a Unix stream socket.

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>
#include "base/descriptor.hpp"

namespace vaultc::host {

// Both close on exec.
std::pair<Descriptor, Descriptor> make_socket_pair();

// One `sendmsg`, with these further `flags`, whose result it gives. It never raises SIGPIPE, and
// passes the first eight descriptors at most.
std::ptrdiff_t send_with(int socket, std::string_view bytes, std::span<const int> descriptors,
                         int flags);

struct Received {
  std::ptrdiff_t size = 0;              // as `recvmsg` gives it
  std::vector<Descriptor> descriptors;  // which do not close on exec
};

Received receive_with(int socket, std::span<char> into, int flags);

}  // namespace vaultc::host
