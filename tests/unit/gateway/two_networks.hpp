#pragma once

// A real gateway between two network namespaces that the test makes: a shared sandbox, and a
// "host" in which every address is local. Neither has a way out.

#include <doctest/doctest.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "base/text.hpp"
#include "exec/linux/netlink.hpp"
#include "gateway/gateway.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::testing {

inline constexpr int patience_seconds = 20;

inline Descriptor enter_new_network() {
  // Only a process with one thread can make a user namespace. The first test's has one.
  REQUIRE((unshare(CLONE_NEWNET) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0));
  exec::route_everything_to_loopback();
  return Descriptor(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC));
}

inline access::Address address_of(std::string_view text) {
  return access::Address::parse(text).value();
}

inline Descriptor patient(Descriptor socket) {
  const timeval patience{.tv_sec = patience_seconds};
  setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  return socket;
}

inline bool is_readable(int descriptor, int seconds = patience_seconds) {
  pollfd waiting{.fd = descriptor, .events = POLLIN};
  return poll(&waiting, 1, seconds * 1000) == 1;
}

inline Descriptor accept_from(const Descriptor& listener) {
  REQUIRE(is_readable(listener.get()));
  return patient(Descriptor(accept(listener.get(), nullptr, nullptr)));
}

inline std::string read_exactly(const Descriptor& socket, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(recv(socket.get(), bytes.data(), size, MSG_WAITALL), 0));
  return bytes;
}

inline std::string read_to_end(const Descriptor& socket) {
  return read_all(socket.get(), 1 << 26).value();
}

inline bool was_reset(const Descriptor& socket) {
  char byte = 0;
  // If `connect` has already been told of the reset, this sees only the end.
  const ssize_t size = recv(socket.get(), &byte, 1, 0);
  return size == 0 || (size < 0 && errno == ECONNRESET);
}

inline std::ptrdiff_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

class TwoNetworks {
 public:
  static constexpr std::uint16_t redirect_port = 61080;
  static constexpr std::uint16_t proxy_port = 61081;

  explicit TwoNetworks(const std::vector<std::string>& environment = {}) {
    std::signal(SIGPIPE, SIG_IGN);
    sandbox_ = enter_new_network();
    REQUIRE(exec::install_redirects(nftables::shared_redirects(), redirect_port));
    REQUIRE((std::ofstream("/proc/sys/net/ipv4/tcp_fwmark_accept") << "1" << std::flush).good());
    gateway::Config config{.clients_are_marked = true};
    const access::Address& own = gateway::loopback_v4;
    config.doors.redirected.push_back(gateway::listen_on(own, redirect_port));
    config.doors.proxy = gateway::listen_on(own, proxy_port);
    config.doors.name_server = gateway::listen_on(own, nftables::name_server_port, SOCK_DGRAM);
    config.doors.name_server_stream = gateway::listen_on(own, nftables::name_server_port);

    host_ = enter_new_network();
    config.inner_socket = [this](int family) { return inner_socket(family, SOCK_STREAM); };
    config.outside = mock_outside(environment);
    gateway = std::make_unique<gateway::Gateway>(std::move(config));
  }

  // On the host.
  static Descriptor serve(std::string_view address, std::uint16_t port) {
    return gateway::listen_on(address_of(address), port);
  }

  Descriptor serve_inside(std::uint16_t port) const {
    setns(sandbox_.get(), CLONE_NEWNET);
    Descriptor listener = gateway::listen_on(gateway::loopback_v4, port);
    setns(host_.get(), CLONE_NEWNET);
    return listener;
  }

  // From the sandbox.
  Descriptor dial(std::uint32_t mark, std::string_view address, std::uint16_t port,
                  int type = SOCK_STREAM) const {
    Descriptor made = patient(inner_socket(AF_INET, type));
    REQUIRE(setsockopt(made.get(), SOL_SOCKET, SO_MARK, &mark, sizeof mark) == 0);
    const auto where = gateway::SocketAddress::of(address_of(address), port);
    REQUIRE((connect(made.get(), where.get(), where.size) == 0 || errno == ECONNRESET));
    return made;
  }

  Descriptor send_to_proxy(std::uint32_t mark, const std::string& request) const {
    Descriptor client = dial(mark, "127.0.0.1", proxy_port);
    write_all(client.get(), request);
    return client;
  }

  Descriptor tunnel(std::uint32_t mark, const std::string& endpoint) const {
    return send_to_proxy(mark, "CONNECT " + endpoint + " HTTP/1.1\r\n\r\n");
  }

  std::vector<gateway::Event> await_events() const {
    std::vector<gateway::Event> events;
    while (events.empty()) {
      REQUIRE(is_readable(gateway->events_ready()));
      events = events_but_for_connections();
    }
    return events;
  }

  std::vector<gateway::Event> events_but_for_connections() const {
    std::vector<gateway::Event> events = gateway->take_events();
    std::erase_if(events, [](const gateway::Event& event) {
      return std::holds_alternative<plan::HostReached>(event.what);
    });
    return events;
  }

  // Each as "CLIENT SUBJECT: REASON".
  std::vector<std::string> refusals() const {
    std::vector<std::string> lines;
    for (const gateway::Event& event : events_but_for_connections()) {
      const auto& refused = std::get<plan::HostRefused>(event.what);
      lines.push_back(std::to_string(event.client) + " " + subject_of(refused) + ": " +
                      reason_of(refused));
    }
    return lines;
  }

  // The names that left the machine.
  std::vector<std::string> names_asked() const {
    const std::lock_guard lock(asked_->mutex);
    return asked_->names;
  }

 private:
  struct Asked {
    void add(const std::string& name) {
      const std::lock_guard lock(mutex);
      names.push_back(name);
    }

    std::mutex mutex;
    std::vector<std::string> names;
  };

  // "two.test" has two addresses, and any other name has the second of them.
  gateway::Outside mock_outside(const std::vector<std::string>& environment) const {
    gateway::Outside outside{.upstream = gateway::Upstream::from(environment)};
    outside.resolve = [asked = asked_](const std::string& name) {
      asked->add(name);
      std::vector addresses = {address_of("203.0.113.7")};
      if (name == "two.test") addresses.insert(addresses.begin(), address_of("198.51.100.7"));
      return addresses;
    };
    outside.fetch_records = [asked = asked_](const std::string& name, gateway::dns::Type) {
      asked->add(name);
      return gateway::dns::Answer{.records = {{.data = "\6record"}}};
    };
    return outside;
  }

  Descriptor inner_socket(int family, int type) const {
    setns(sandbox_.get(), CLONE_NEWNET);
    Descriptor made(socket(family, type, 0));
    setns(host_.get(), CLONE_NEWNET);
    return made;
  }

  Descriptor sandbox_;
  Descriptor host_;
  std::shared_ptr<Asked> asked_ = std::make_shared<Asked>();

 public:
  std::unique_ptr<gateway::Gateway> gateway;  // last, since its thread uses the rest
};

}  // namespace vaultc::testing
