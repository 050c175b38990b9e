#pragma once

// Asks the user's proxy for a connection. It only turns bytes into bytes; its caller moves them.

#include "gateway/upstream.hpp"

namespace vaultc::gateway {

class TunnelRequest {
 public:
  struct Step {
    enum class State : std::uint8_t { waiting, open, failed };

    State state = State::waiting;
    std::string to_send;
    std::string fault;  // what to say of the proxy, if it failed
  };

  TunnelRequest(const Proxy& proxy, access::Endpoint target)
      : proxy_(proxy), target_(std::move(target)) {}

  Step start();
  // Takes the proxy's replies off the front of `received`. What is left once the tunnel is open
  // comes from the server.
  Step advance(std::string& received);

 private:
  enum class Awaited : std::uint8_t { http_reply, socks4_reply, method, login, socks5_reply };

  Step ask_by_socks4();
  Step ask_by_socks5();
  Step log_in();

  const Proxy& proxy_;
  access::Endpoint target_;
  Awaited awaited_ = Awaited::http_reply;
};

}  // namespace vaultc::gateway
