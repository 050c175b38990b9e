#pragma once

// The sandbox's name server, over UDP and TCP.

#include "gateway/clients.hpp"
#include "gateway/dns.hpp"
#include "gateway/loop.hpp"

namespace vaultc::gateway {

class NameServer {
 public:
  NameServer(Loop& loop, const Clients& clients) : loop_(loop), clients_(clients) {}

  void serve_datagrams(Descriptor socket);
  void serve_stream(Descriptor accepted);
  void close() { datagrams_ = {}; }

  std::optional<std::string> name_of(const access::Address& address) const {
    return names_.name_of(address);
  }

 private:
  class Stream;
  using Replied = std::function<void(const std::string& reply)>;

  void read_datagram();
  // `asker` is null if it is not known.
  void answer(std::string_view query, const ClientRef& asker, const Replied& done);
  bool permits(const std::string& name) const;

  Loop& loop_;
  const Clients& clients_;
  Socket datagrams_;
  ClientRef asker_;
  StubResolver names_{[this](const std::string& name) { return permits(name); }};
};

}  // namespace vaultc::gateway
