#include "gateway/gateway.hpp"

#include <netinet/in.h>

#include <array>
#include <deque>
#include <thread>

#include "gateway/connection.hpp"
#include "gateway/dns.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t connection_limit = 4096;
constexpr int closing_checks = 200;  // of 5 ms each

// Where a redirected connection was going.
std::optional<SocketAddress> original_destination(int socket) {
  constexpr int original_destination_option = 80;  // SO_ORIGINAL_DST, for both families
  SocketAddress found = SocketAddress::local_to(socket);
  const int level = found.storage.ss_family == AF_INET ? IPPROTO_IP : IPPROTO_IPV6;
  if (getsockopt(socket, level, original_destination_option, found.get(), &found.size) != 0)
    return std::nullopt;
  return found;
}

}  // namespace

struct Gateway::State {
  struct Listener {
    Socket socket;
    std::function<void(Connection&, int client)> start;
    std::shared_ptr<void> pause;
  };

  explicit State(Config its_config) : config(std::move(its_config)) {}

  void listen(Descriptor descriptor, std::function<void(Connection&, int)> start) {
    if (descriptor)
      keep_accepting(listeners.emplace_back(
          Listener{Socket(exchange.loop, std::move(descriptor)), std::move(start)}));
  }

  // False if clients are waiting that cannot be taken now.
  bool accept_waiting(Listener& listener) {
    while (exchange.connections < connection_limit) {
      const int client = accept(listener.socket.get(), nullptr, nullptr);
      if (client < 0) return would_block();
      listener.start(*std::make_shared<Connection>(exchange, Descriptor(client)), client);
    }
    return false;
  }

  void keep_accepting(Listener& listener) {
    Task again = [this, &listener] { keep_accepting(listener); };
    if (accept_waiting(listener)) return listener.socket.when_readable(std::move(again));
    listener.pause = exchange.loop.after(20ms, std::move(again));
  }

  void answer_queries() {
    std::array<char, 1500> query;
    SocketAddress asker;
    const ssize_t size =
        recvfrom(name_server.get(), query.data(), query.size(), 0, asker.get(), &asker.size);
    Task again = [this] { answer_queries(); };
    if (size < 0) return name_server.when_readable(std::move(again));
    const std::string reply = names.answer({query.data(), static_cast<std::size_t>(size)});
    if (!reply.empty())
      sendto(name_server.get(), reply.data(), reply.size(), 0, asker.get(), asker.size);
    exchange.loop.post(std::move(again));
  }

  void start() {
    for (Descriptor& redirected : config.redirected) {
      listen(std::move(redirected), [this](Connection& connection, int client) {
        const std::optional<SocketAddress> wanted = original_destination(client);
        if (wanted)
          connection.start_redirected(
              {names.name_of(wanted->address()).value_or(wanted->address().text()),
               wanted->port()});
      });
    }
    listen(std::move(config.proxy),
           [](Connection& connection, int) { connection.start_proxied(); });
    for (Published& published : config.published) {
      listen(std::move(published.listener), [port = published.port](Connection& connection, int) {
        connection.start_published(port);
      });
    }
    if (!config.name_server) return;
    name_server = Socket(exchange.loop, std::move(config.name_server));
    answer_queries();
  }

  void close(int checks_left) {
    for (Listener& listener : listeners) accept_waiting(listener);
    if (exchange.sending == 0 || checks_left == 0) return exchange.loop.stop();
    closing = exchange.loop.after(5ms, [this, checks_left] { close(checks_left - 1); });
  }

  // If anything goes wrong the listeners close, and with them the network.
  void serve() {
    try {
      start();
      exchange.loop.run();
    } catch (const std::exception& error) {
      config.refused({"every host", std::string("the gateway failed: ") + error.what()});
    }
    listeners.clear();
    name_server = {};
    closing.reset();
  }

  Config config;
  Exchange exchange{config};
  StubResolver names{
      [this](const std::string& name) { return exchange.admission.permits_name(name); }};
  std::deque<Listener> listeners;
  Socket name_server;
  std::shared_ptr<void> closing;
  std::thread thread{[this] { serve(); }};
};

Gateway::Gateway(Config config) : state_(std::make_unique<State>(std::move(config))) {}

Gateway::~Gateway() {
  state_->exchange.loop.post([state = state_.get()] { state->close(closing_checks); });
  state_->thread.join();
}

}  // namespace vaultc::gateway
