#pragma once

// The only way out of the sandbox. No kernel layer knows host names, so the gateway learns the
// name of each connection, judges it, connects to the address that it checked, and relays.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "base/descriptor.hpp"
#include "gateway/upstream.hpp"

namespace vaultc::gateway {

struct Refusal {
  std::string subject;  // a name, or HOST:PORT
  std::string reason;
  std::string remedy;  // the rule that would permit it, if one can
};

struct Published {
  Descriptor listener;  // on the host
  std::uint16_t port = 0;
};

struct Config {
  access::Hosts hosts;
  Upstream upstream;

  std::vector<Descriptor> redirected;  // listeners that nftables sends connections to
  Descriptor proxy;
  Descriptor name_server;
  std::vector<Published> published;
  // A new TCP socket in the sandbox's network.
  std::function<Descriptor(int family)> inner_socket;

  // These two block, and run on threads of their own. They may outlive the gateway.
  std::function<std::vector<access::Address>(const std::string& name)> resolve;
  std::function<bool(const access::Endpoint&, const access::Ruling&)> ask;
  // Once for each subject.
  std::function<void(const Refusal&)> refused;
};

// Serves on a thread of its own for as long as it lives. The process must ignore or block SIGPIPE.
class Gateway {
 public:
  explicit Gateway(Config config);
  // Gives what the command sent last a moment to get out.
  ~Gateway();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::gateway
