#include <doctest/doctest.h>

#include <atomic>
#include <csignal>

#include "gateway/gateway.hpp"
#include "gateway/sockets.hpp"

using namespace vaultc;

TEST_CASE("the gateway relays to the address that it checked, and looks up no refused name") {
  std::signal(SIGPIPE, SIG_IGN);
  const Descriptor server = gateway::listen_on(gateway::loopback_v4, 0);
  const std::uint16_t port = gateway::SocketAddress::local_to(server.get()).port();
  const auto lookups = std::make_shared<std::atomic<int>>();
  gateway::Config config{.doors = {.proxy = gateway::listen_on(gateway::loopback_v4, 0)}};
  access::Hosts hosts;
  config.outside.resolve = [lookups](const std::string&) {
    ++*lookups;
    return std::vector{access::Address::from_v4(0x7F000009), gateway::loopback_v4};
  };
  for (const char* host : {"a.test", "127.0.0.1"}) {
    hosts.entries.push_back({.host = access::HostPattern::parse(host).value(),
                             .rule = std::make_shared<access::RuleInfo>()});
  }
  gateway::SocketAddress door = gateway::SocketAddress::local_to(config.doors.proxy.get());
  gateway::Gateway running(std::move(config));
  running.admit(0, hosts);
  const auto ask_for = [&](const std::string& host) {
    Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
    REQUIRE(connect(client.get(), door.get(), door.size) == 0);
    write_all(client.get(),
              "CONNECT " + host + ":" + std::to_string(port) + " HTTP/1.1\r\n\r\nping");
    shutdown(client.get(), SHUT_WR);
    return client;
  };

  CHECK(read_all(ask_for("b.test").get(), 999).value().starts_with("HTTP/1.1 403"));
  CHECK(*lookups == 0);
  const Descriptor client = ask_for("a.test");
  Descriptor peer(accept(server.get(), nullptr, nullptr));
  CHECK(read_all(peer.get(), 99) == "ping");
  write_all(peer.get(), "pong");
  peer.reset();
  CHECK(read_all(client.get(), 999).value().ends_with("\r\n\r\npong"));
}
