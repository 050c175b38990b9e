#include "supervisor/session/keeper.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <set>

#include "base/json.hpp"
#include "exec/common/layer_store.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "supervisor/host_scopes.hpp"
#include "supervisor/network.hpp"
#include "supervisor/session/allowances.hpp"
#include "supervisor/session/served_agents.hpp"
#include "supervisor/session/sockets.hpp"

namespace vaultc::supervisor {
namespace {

using gateway::ClientId;

// For a supervisor that stops in the middle of a message, or has no time to end its processes.
constexpr int seconds_of_patience = 5;
constexpr std::size_t most_connections = 2000;

struct Connection {
  exec::Channel channel;
  std::optional<std::string> command;  // once it has entered
  bool is_for_a_command = true;
  Descriptor identity;
  std::size_t scope_count = 0;
  std::vector<std::uint16_t> own_ports;
  std::unique_ptr<gateway::Gateway> own_gateway;  // where the session shares no network
};

std::unique_ptr<gateway::Gateway> new_gateway(exec::NetworkAccess access, const Entry& entry,
                                              bool marks_clients) {
  gateway::Config config = exec::gateway_config(std::move(access));
  config.outside = gateway::this_machine(host::environment(), entry.getent);
  config.clients_are_marked = marks_clients;
  return std::make_unique<gateway::Gateway>(std::move(config));
}

bool can_write_now(const exec::Channel& channel) {
  pollfd room{.fd = channel.descriptor(), .events = POLLOUT};
  return poll(&room, 1, 0) > 0;
}

class Keeper {
 public:
  Keeper(SetUp set_up, Descriptor listener)
      : set_up_(std::move(set_up)),
        listener_(std::move(listener)),
        space_(exec::create_shared_space(set_up_.abilities)) {
    if (has_namespaces()) layers_ = exec::LayerStore::take(set_up_.home);
  }

  void serve(exec::Channel first) {
    allow_many_descriptors();
    signals_.catch_them();
    welcome(std::move(first));
    while (!is_ending_) take_turn();
    end();
  }

 private:
  bool has_namespaces() const { return space_->entrance().sharing == recipe::Sharing::namespaces; }

  void take_turn() {
    enum Fixed : std::size_t { from_listener, from_space, from_gateway, count };
    std::vector<pollfd> sources = {
        {.fd = listener_.get(), .events = POLLIN},
        {.fd = space_->news(), .events = POLLIN},
        {.fd = gateway_ ? gateway_->events_ready() : -1, .events = POLLIN}};
    std::vector<ClientId> owners;
    for (const auto& [id, connection] : connections_) {
      const auto& own = connection.own_gateway;
      sources.push_back({.fd = connection.channel.descriptor(), .events = POLLIN});
      sources.push_back({.fd = own ? own->events_ready() : -1, .events = POLLIN});
      owners.push_back(id);
    }
    agents_.add_sources(sources);
    const std::optional<std::chrono::milliseconds> next_look = agents_.time_to_next_look();
    for (const exec::Signal signal : signals_.wait(sources, next_look ? next_look : time_left()))
      is_ending_ |= signal.number == SIGTERM || signal.number == SIGINT || signal.number == SIGHUP;

    if (sources[from_gateway].revents != 0) pass_on_shared_events();
    for (std::size_t at = 0; at < owners.size(); ++at) {
      if (sources[count + 2 * at + 1].revents != 0) pass_on_events(connections_.at(owners[at]));
      if (sources[count + 2 * at].revents != 0) listen_to(owners[at]);
    }
    if (sources[from_listener].revents != 0) accept_one();
    is_ending_ |= sources[from_space].revents != 0 || time_left() == std::chrono::milliseconds(0) ||
                  agents_.have_all_exited();
  }

  // Until the session has been idle for too long; nothing while it is in use.
  std::optional<std::chrono::milliseconds> time_left() const {
    if (!connections_.empty()) return std::nullopt;
    const auto left =
        last_used_ + std::chrono::seconds(set_up_.idle_seconds) - std::chrono::steady_clock::now();
    return std::max(std::chrono::ceil<std::chrono::milliseconds>(left),
                    std::chrono::milliseconds(0));
  }

  void accept_one() {
    Descriptor accepted(accept(listener_.get(), nullptr, nullptr));
    if (!accepted) return;
    fcntl(accepted.get(), F_SETFD, FD_CLOEXEC);
    exec::Channel channel(std::move(accepted));
    if (!exec::is_our_peer(channel))
      return send_refusal(channel, "it was started in another container or sandbox");
    if (connections_.size() >= most_connections)
      return send_refusal(channel, "2,000 of its commands are running already");
    welcome(std::move(channel));
  }

  void welcome(exec::Channel channel) {
    // One that comes while the first still takes its checkpoint must wait for that too.
    const bool is_first = last_client_ == 0 || awaits_first_command_ ||
                          (!has_had_a_command_ && connections_.contains(1));
    do {
      last_client_ = last_client_ % launch_mask + 1;
    } while (connections_.contains(last_client_));
    limit_patience(channel, seconds_of_patience);
    send_welcome(channel, set_up_.session,
                 {.client = last_client_,
                  .is_first = is_first,
                  .layer_store = layers_ ? layers_->path() : ""},
                 space_->entrance());
    connections_[last_client_].channel = std::move(channel);
  }

  void listen_to(ClientId id) {
    Connection& connection = connections_.at(id);
    std::optional<exec::Message> message = connection.channel.receive();
    try {
      if (message && obey(id, connection, *message)) return;
    } catch (const std::exception& error) {
      send_refusal(connection.channel, error.what());
    }
    drop(id);
  }

  // False if the connection is over.
  bool obey(ClientId id, Connection& connection, exec::Message& message) {
    switch (message.kind<Talk>()) {
      case Talk::enter: admit(id, connection, entry_in(message)); return true;
      case Talk::answer:
        if (gateway::Gateway* gateway =
                has_namespaces() ? gateway_.get() : connection.own_gateway.get())
          gateway->answer(message.fields().at("question"), message.fields().at("approved"));
        return true;
      case Talk::catch_up:
        pass_on_events(connection);
        return connection.channel.send(Talk::catch_up);
      case Talk::leave: connection.identity.reset(); return false;
      case Talk::no_command:
        connection.is_for_a_command = false;
        awaits_first_command_ = !has_had_a_command_;
        return true;
      case Talk::serve: agents_.add(message.fields().at("process")); return true;
      case Talk::describe: send_description(connection.channel, describe()); return true;
      case Talk::end: is_ending_ = true; return true;
      default: return false;
    }
  }

  void admit(ClientId id, Connection& connection, Entry entry) {
    if (connection.is_for_a_command) {
      has_had_a_command_ = true;
      awaits_first_command_ = false;
    }
    connection.command = entry.command;
    connection.identity = std::move(entry.identity);
    if (has_namespaces()) {
      if (!gateway_) gateway_ = new_gateway(space_->take_network_access(), entry, true);
      admit_launch(*gateway_, id, entry.hosts, entry.host_scopes, entry.inspector);
      connection.scope_count = entry.host_scopes.size();
      for (const std::uint16_t port : entry.ports) {
        gateway_->publish(port);
        ports_.insert(port);
      }
    } else if (entry.own_network.has_doors() || !entry.ports.empty()) {
      connection.own_gateway =
          new_gateway(std::move(entry.own_network), entry, !entry.host_scopes.empty());
      admit_launch(*connection.own_gateway, lone_launch(entry.host_scopes), entry.hosts,
                   entry.host_scopes, entry.inspector);
      // A policy's port comes with every command, and can lead into only one of their networks.
      for (const auto& [other_id, other] : connections_) {
        for (const std::uint16_t taken : other.own_ports) std::erase(entry.ports, taken);
      }
      for (const std::uint16_t port : entry.ports) connection.own_gateway->publish(port);
      connection.own_ports = entry.ports;
    }
    connection.channel.send(Talk::admitted, exec::encode_fields({{"ports", ports_}}));
  }

  // A supervisor that is suspended reads nothing, and must not hold the others up.
  static void pass_on(const Connection& connection, const gateway::Event& event) {
    if (can_write_now(connection.channel)) send_event(connection.channel, event);
  }

  void pass_on_shared_events() {
    for (const gateway::Event& event : gateway_->take_events()) {
      if (const auto found = connections_.find(event.client & launch_mask);
          found != connections_.end())
        pass_on(found->second, event);
    }
  }

  void pass_on_events(const Connection& connection) {
    if (gateway_) pass_on_shared_events();
    if (!connection.own_gateway) return;
    for (const gateway::Event& event : connection.own_gateway->take_events())
      pass_on(connection, event);
  }

  void drop(ClientId id) {
    const Connection connection = std::move(connections_.extract(id).mapped());
    if (connection.identity) space_->end_processes_of(connection.identity);
    if (!connection.command) return;
    if (gateway_) dismiss_launch(*gateway_, id, connection.scope_count);
    if (connection.own_gateway) connection.own_gateway->finish();
    last_used_ = std::chrono::steady_clock::now();
  }

  Description describe() const {
    Description description{
        .session = set_up_.session, .keeper = getpid(), .processes = space_->processes()};
    std::set<std::uint16_t> ports = ports_;
    for (const auto& [id, connection] : connections_) {
      if (connection.command) description.commands.push_back(*connection.command);
      ports.insert(connection.own_ports.begin(), connection.own_ports.end());
    }
    description.ports.assign(ports.begin(), ports.end());
    return description;
  }

  void end() {
    remove_socket();
    // Where there are no namespaces, each supervisor must end its own processes, and then hangs up.
    for (auto& [id, connection] : connections_) {
      if (connection.command) shutdown(connection.channel.descriptor(), SHUT_WR);
    }
    gateway_.reset();
    if (has_namespaces()) space_.reset();
    for (auto& [id, connection] : connections_) {
      while (connection.command && connection.channel.receive()) continue;
      connection.own_gateway.reset();
    }
    space_.reset();
  }

  // While we listen, nobody takes our socket for a stale one. But the user may have removed it.
  void remove_socket() {
    if (host::real_disk().status(socket_).inode == socket_inode_) {
      forget_allowances(socket_);
      unlink(socket_.c_str());
    }
    listener_.reset();
  }

  SetUp set_up_;
  std::string socket_ = socket_of(set_up_.session, set_up_.home);
  Descriptor listener_;
  std::uint64_t socket_inode_ = host::real_disk().status(socket_).inode;
  exec::HeldSignals signals_;
  // Last to close, so that whoever asked for the end hears of it only when all is over.
  std::map<ClientId, Connection> connections_;
  std::optional<exec::LayerStore> layers_;
  std::unique_ptr<exec::SharedSpace> space_;
  std::unique_ptr<gateway::Gateway> gateway_;
  std::set<std::uint16_t> ports_;
  ServedAgents agents_;
  ClientId last_client_ = 0;
  std::chrono::steady_clock::time_point last_used_ = std::chrono::steady_clock::now();
  bool has_had_a_command_ = false;
  bool awaits_first_command_ = false;  // after `vaultc allow` has started the session
  bool is_ending_ = false;
};

}  // namespace

void keep_session(Descriptor listener, exec::Channel first) {
  const std::optional<exec::Message> set_up = first.receive();
  if (!set_up) return;
  std::optional<Keeper> keeper;
  try {
    keeper.emplace(set_up_in(*set_up), std::move(listener));
  } catch (const Error& error) {
    return send_refusal(first, error.what());
  }
  keeper->serve(std::move(first));
}

}  // namespace vaultc::supervisor
