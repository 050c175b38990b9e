#pragma once

// The only way out of the sandbox. No kernel layer knows host names, so the gateway learns the
// name of each connection, judges it, connects to the address that it checked, and relays.
//
// It serves several commands, its clients, each under its own rules. It never prints or asks:
// what it has to say waits as events, for its owner's poll loop to collect.

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "access/hosts.hpp"
#include "base/descriptor.hpp"
#include "gateway/inspection.hpp"
#include "gateway/outside.hpp"
#include "plan/host_events.hpp"

namespace vaultc::gateway {

using ClientId = std::uint32_t;
using plan::QuestionId;

// The bits of a socket's mark that name its client. Zero there names none.
inline constexpr std::uint32_t client_mark_mask = 0xFFFFFF;

// Listeners in the sandbox's network. Any may be absent.
struct Doors {
  std::vector<Descriptor> redirected;  // where nftables sends connections
  Descriptor proxy;
  Descriptor name_server;         // UDP
  Descriptor name_server_stream;  // TCP
};

struct Config {
  Doors doors;
  Outside outside;
  // A new, unmarked TCP socket in the sandbox's network, for published ports. It is called on the
  // gateway's thread, so it must not wait for the thread that calls the gateway.
  std::function<Descriptor(int family)> inner_socket;
  // Whether SO_MARK says whose a connection is (Linux). If not, all are client 0's.
  bool clients_are_marked = false;
};

struct Event {
  ClientId client = 0;
  std::variant<plan::HostRefused, plan::HostQuestion, plan::HostReached, plan::RequestRefused,
               plan::CredentialUsed>
      what;
};

// A port that is held on the host's loopback.
struct HostPort {
  std::uint16_t port = 0;
  std::vector<Descriptor> listeners;
};

// For a launch that must know that it can publish before it has a gateway. Throws if it cannot.
HostPort hold_host_port(std::uint16_t port);

// Serves on a thread of its own, which starts with the caller's signal mask. Call it from one
// thread at a time; each call has taken effect when it returns. The process must ignore or block
// SIGPIPE, and may want a higher limit on descriptors.
class Gateway {
 public:
  // No door is served until the first `admit`, so the first client may have started already.
  explicit Gateway(Config config);
  ~Gateway();

  // Replaces a client that has the same id. Without an `inspector`, the hosts that need one stay
  // closed to it.
  void admit(ClientId client, access::Hosts hosts, InspectorDoor inspector = {});
  // Its open questions count as refused, its connections get a moment to deliver what it sent
  // last, and it causes no more events.
  void dismiss(ClientId client);

  // Relays this port of the host's loopback into the sandbox. Throws if it cannot listen there.
  // A second call for a port does nothing.
  void publish(std::uint16_t port);
  void publish(HostPort held);

  // Polls readable while there are events to take.
  int events_ready() const;
  std::vector<Event> take_events();
  // Does nothing if the question is no longer open.
  void answer(QuestionId question, bool approved);

  // Gives what was sent last a moment to get out, and stops. `take_events` then gives the rest.
  void finish();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace vaultc::gateway
