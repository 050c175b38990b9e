#include "exec/linux/doors.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <array>

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "exec/linux/inner_messages.hpp"
#include "exec/linux/kernel_settings.hpp"
#include "exec/linux/netlink.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::exec {
namespace {

// The kernel may have no IPv6, so only a door on IPv4 has to open.
Descriptor open_door(const access::Address& address, std::uint16_t port, int type = SOCK_STREAM) {
  Descriptor listener = gateway::listen_on(address, port, type);
  if (!listener && address.is_v4()) throw_system_error("listen in the sandbox's network");
  // Nothing is congested here, and a default such as BBR spends the relay's time on pacing.
  constexpr std::string_view plain = "reno";
  if (listener && type == SOCK_STREAM)
    setsockopt(listener.get(), IPPROTO_TCP, TCP_CONGESTION, plain.data(), plain.size());
  return listener;
}

}  // namespace

void open_doors(recipe::Network network, std::span<const nftables::Redirect> redirects,
                const Channel& channel) {
  route_everything_to_loopback();
  NetworkAccess access;
  gateway::Doors& doors = access.doors;
  if (network == recipe::Network::proxied) {
    doors.proxy = open_door(gateway::loopback_v4, recipe::proxy_port);
  } else {
    if (!install_redirects(redirects, recipe::redirect_port))
      throw_system_error("install the redirect");
    for (const access::Address& loopback : {gateway::loopback_v4, gateway::loopback_v6}) {
      if (Descriptor door = open_door(loopback, recipe::redirect_port))
        doors.redirected.push_back(std::move(door));
    }
    doors.name_server = open_door(gateway::loopback_v4, nftables::name_server_port, SOCK_DGRAM);
    doors.name_server_stream = open_door(gateway::loopback_v4, nftables::name_server_port);
  }
  std::vector<int> descriptors;
  const std::string fields = encode_fields(pack(access, descriptors));
  channel.send(Inner::doors, fields, descriptors);
}

void pass_marks_on(recipe::Network network) {
  write_setting(marks_setting, "1");
  // A command's own server must not get its client's mark too, or it could connect under it.
  if (network == recipe::Network::proxied) {
    write_setting("/proc/sys/net/ipv4/tcp_fastopen",
                  "0");  // the way to connect that is not marked afresh
  } else if (!keep_marks_for(std::array{nftables::name_server_port, recipe::redirect_port})) {
    throw_system_error("guard the marks");
  }
}

gateway::Doors doors_in(Message message) {
  return unpack_network_access(message.fields(), message).doors;
}

}  // namespace vaultc::exec
