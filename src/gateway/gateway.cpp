// Everything in a Server but its event queue belongs to the gateway's thread. The owner's calls
// are carried there and waited for, so a client is known before its command can connect.

#include "gateway/gateway.hpp"

#include <deque>
#include <future>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "gateway/connection.hpp"
#include "gateway/name_server.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::size_t connection_limit = 4096;
constexpr std::chrono::milliseconds pause_when_full(20);
constexpr std::chrono::milliseconds time_for_last_data(1000);
constexpr std::chrono::milliseconds closing_check_interval(5);

}  // namespace

class Gateway::Server {
 public:
  explicit Server(Config config) : config_(std::move(config)) {}

  EventQueue& events() { return events_; }
  bool is_published(std::uint16_t port) const { return published_.contains(port); }

  void admit(ClientId id, access::Hosts hosts, InspectorDoor inspector) {
    call([&] {
      if (clients_.all().contains(id)) send_away(id);
      clients_.add(id, std::move(hosts), std::move(inspector));
      open_doors();
    });
  }

  void dismiss(ClientId id) {
    call([&] { send_away(id); });
  }

  void publish(HostPort held) {
    call([&] {
      if (!published_.insert(held.port).second) return;
      for (Descriptor& listener : held.listeners) {
        listen(std::move(listener), [this, port = held.port](Descriptor accepted) {
          connection(std::move(accepted), nullptr)->start_published(port);
        });
      }
    });
  }

  void answer(QuestionId question, bool approved) {
    call([&] {
      for (const auto& [id, client] : clients_.all()) client->answer(question, approved);
    });
  }

  void finish() {
    if (!thread_.joinable()) return;
    exchange_.loop.post([this] { close_within(time_for_last_data); });
    thread_.join();
  }

 private:
  using Accepted = std::function<void(Descriptor)>;

  struct Listener {
    Socket socket;
    Accepted start;
    Timer pause;
  };

  void call(const Task& task) {
    if (!thread_.joinable()) return;
    const auto work = std::make_shared<std::packaged_task<void()>>([&] {
      try {
        task();
      } catch (const std::exception& error) {
        fail(error);
      }
    });
    const std::future<void> done = work->get_future();
    exchange_.loop.post([work] { (*work)(); });
    done.wait();
  }

  std::shared_ptr<Connection> connection(Descriptor accepted, ClientRef client) {
    return std::make_shared<Connection>(exchange_, std::move(accepted), std::move(client));
  }

  void listen(Descriptor descriptor, Accepted start) {
    if (!descriptor) return;
    listeners_.push_back(
        {.socket = Socket(exchange_.loop, std::move(descriptor)), .start = std::move(start)});
    keep_accepting(listeners_.back());
  }

  // False if no more can be taken now.
  bool accept_waiting(Listener& listener) {
    while (exchange_.connections.size() < connection_limit) {
      Descriptor accepted(accept(listener.socket.get(), nullptr, nullptr));
      if (!accepted) return would_block();
      listener.start(std::move(accepted));
    }
    return false;
  }

  void keep_accepting(Listener& listener) {
    listener.socket.when_readable([this, &listener] {
      if (accept_waiting(listener)) return keep_accepting(listener);
      listener.pause =
          exchange_.loop.after(pause_when_full, [this, &listener] { keep_accepting(listener); });
    });
  }

  // Without marks, our own connection to a published port looks like the command's. If it were
  // sent on to the host it would come back through that port, for ever.
  bool would_loop(const SocketAddress& wanted) const {
    const bool is_own_loopback = wanted.address() == loopback_v4 || wanted.address() == loopback_v6;
    return !clients_.are_marked() && is_own_loopback && is_published(wanted.port());
  }

  void take_redirected(Descriptor accepted) {
    const ClientRef client = clients_.behind(accepted.get());
    const std::optional<SocketAddress> wanted = original_destination(accepted.get());
    if (!client || !wanted || would_loop(*wanted)) return reset_on_close(accepted.get());
    const std::string host = names_.name_of(wanted->address()).value_or(wanted->address().text());
    connection(std::move(accepted), client)
        ->start_redirected({.host = host, .port = wanted->port()});
  }

  void take_proxied(Descriptor accepted) {
    const ClientRef client = clients_.behind(accepted.get());
    if (!client) return reset_on_close(accepted.get());
    connection(std::move(accepted), client)->start_proxied();
  }

  void open_doors() {
    Doors doors = std::exchange(config_.doors, {});
    for (Descriptor& redirected : doors.redirected)
      listen(std::move(redirected), std::bind_front(&Server::take_redirected, this));
    listen(std::move(doors.proxy), std::bind_front(&Server::take_proxied, this));
    listen(std::move(doors.name_server_stream),
           std::bind_front(&NameServer::serve_stream, &names_));
    if (doors.name_server) names_.serve_datagrams(std::move(doors.name_server));
  }

  void send_away(ClientId id) {
    // A command may connect, send and end before its connection has been accepted.
    for (Listener& listener : listeners_) accept_waiting(listener);
    const ClientRef client = clients_.remove(id);
    if (!client || client.use_count() == 1) return;
    leaving_.push_back(exchange_.loop.after(time_for_last_data, [this, client] {
      for (Connection* open : exchange_.connections) open->cut_if_from(*client);
      leaving_.pop_front();
    }));
  }

  void close_within(std::chrono::milliseconds time_left) {
    for (Listener& listener : listeners_) accept_waiting(listener);
    if (exchange_.sending == 0 || time_left.count() <= 0) return exchange_.loop.stop();
    closing_ = exchange_.loop.after(closing_check_interval, [this, time_left] {
      close_within(time_left - closing_check_interval);
    });
  }

  void close_doors() {
    listeners_.clear();
    names_.close();
  }

  // If anything goes wrong the listeners close, and with them the network.
  void fail(const std::exception& error) {
    close_doors();
    const plan::HostRefused failure{.cause = plan::HostRefused::Cause::gateway_failed,
                                    .detail = error.what()};
    for (const auto& [id, client] : clients_.all()) events_.add({.client = id, .what = failure});
  }

  void serve() {
    // The loop outlives a failure, since the owner's calls wait for it.
    for (bool has_stopped = false; !has_stopped;) {
      try {
        exchange_.loop.run();
        has_stopped = true;
      } catch (const std::exception& error) {
        fail(error);
      }
    }
    close_doors();
    for (const auto& [id, client] : clients_.all()) client->fall_silent();
  }

  Config config_;
  EventQueue events_;
  Exchange exchange_{config_};
  Clients clients_{events_, config_.clients_are_marked};
  NameServer names_{exchange_.loop, clients_, config_.outside};
  std::deque<Listener> listeners_;
  std::set<std::uint16_t> published_;  // changes only while the owner waits, so both may read it
  std::deque<Timer> leaving_;          // oldest first
  Timer closing_;
  std::thread thread_{[this] { serve(); }};
};

HostPort hold_host_port(std::uint16_t port) {
  HostPort held{.port = port};
  for (const access::Address& address : {loopback_v4, loopback_v6}) {
    Descriptor listener = listen_on(address, port);
    // The machine may have no IPv6.
    if (!listener && (address.is_v4() || errno == EADDRINUSE))
      throw_system_error(format_text("publish port {}", port));
    if (listener) held.listeners.push_back(std::move(listener));
  }
  return held;
}

Gateway::Gateway(Config config) : server_(std::make_unique<Server>(std::move(config))) {}
Gateway::~Gateway() { finish(); }

void Gateway::admit(ClientId client, access::Hosts hosts, InspectorDoor inspector) {
  server_->admit(client, std::move(hosts), std::move(inspector));
}

void Gateway::dismiss(ClientId client) { server_->dismiss(client); }

void Gateway::publish(std::uint16_t port) {
  if (!server_->is_published(port)) publish(hold_host_port(port));
}

void Gateway::publish(HostPort held) { server_->publish(std::move(held)); }
int Gateway::events_ready() const { return server_->events().ready(); }
std::vector<Event> Gateway::take_events() { return server_->events().take(); }
void Gateway::answer(QuestionId question, bool approved) { server_->answer(question, approved); }
void Gateway::finish() { server_->finish(); }

}  // namespace vaultc::gateway
