#pragma once

// The gateway runs outside the sandbox's network. It gets in through listeners that are made inside
// and sent out, and, for published ports, through sockets that it asks for.

#include <vector>

#include "base/json_fwd.hpp"
#include "exec/common/channel.hpp"
#include "gateway/gateway.hpp"

namespace vaultc::exec {

struct NetworkAccess {
  gateway::Doors doors;
  Channel sockets;  // absent where the sandbox has no network of its own

  bool has_doors() const { return doors.proxy || !doors.redirected.empty(); }
};

// For a message: adds the descriptors to `descriptors`, and gives the field that says which is
// which.
Json pack(const NetworkAccess& access, std::vector<int>& descriptors);
NetworkAccess unpack_network_access(const Json& field, Message& message);

// All of a gateway's Config but its `outside`.
gateway::Config gateway_config(NetworkAccess access);

// Inside the sandbox: answers one request for a socket. False if the channel has closed.
bool give_socket(const Channel& sockets);

}  // namespace vaultc::exec
