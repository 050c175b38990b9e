#include "supervisor/network.hpp"

#include <sys/resource.h>

#include "exec/common/helpers.hpp"
#include "exec/common/sandbox.hpp"
#include "host/environment.hpp"
#include "supervisor/closed_network.hpp"
#include "supervisor/host_scopes.hpp"

namespace vaultc::supervisor {
namespace {

class OwnGateway final : public Network {
 public:
  OwnGateway(const plan::Plan& plan, gateway::Config config, bool only_publishes,
             const gateway::InspectorDoor& inspector)
      : plan_(plan), gateway_(std::move(config)) {
    if (only_publishes) closed_.emplace(plan.hosts);
    for (const std::uint16_t port : ports_to_relay(plan))
      held_ports_.push_back(gateway::hold_host_port(port));
    admit_launch(gateway_, launch_, plan.hosts, plan.host_scopes, inspector);
  }

  // Until now, nothing in the sandbox would have answered a request for a socket.
  void begin() override {
    allow_many_descriptors();
    for (gateway::HostPort& held : std::exchange(held_ports_, {}))
      gateway_.publish(std::move(held));
  }

  int news() const override { return closed_ ? closed_->news() : gateway_.events_ready(); }

  std::optional<plan::Event> answer_connection(const exec::Call& call,
                                               exec::Listener& listener) override {
    if (!closed_ && !plan_.host_scopes.empty())
      listener.mark_socket(call, mark_for(call, launch_, plan_, plan_.published_ports));
    return closed_ ? closed_->answer_connection(call, listener)
                   : Network::answer_connection(call, listener);
  }

  std::vector<plan::Event> take_events() override {
    std::vector<plan::Event> events;
    if (closed_) events = closed_->take_events();
    for (gateway::Event& event : gateway_.take_events())
      std::visit([&](auto& what) { events.emplace_back(std::move(what)); }, event.what);
    return events;
  }

  void answer(plan::QuestionId question, bool approved) override {
    gateway_.answer(question, approved);
  }

  void finish() override {
    dismiss_launch(gateway_, launch_, plan_.host_scopes.size());
    gateway_.finish();
  }

 private:
  const plan::Plan& plan_;
  gateway::ClientId launch_ = lone_launch(plan_.host_scopes);
  gateway::Gateway gateway_;
  std::vector<gateway::HostPort> held_ports_;
  std::optional<ClosedNetwork> closed_;  // where no connection leads out
};

}  // namespace

// On macOS the command shares the host's loopback.
std::span<const std::uint16_t> ports_to_relay(const plan::Plan& plan) {
  if (plan.platform == plan::Platform::macos) return {};
  return plan.published_ports;
}

bool needs_own_gateway(const plan::Plan& plan, const exec::NetworkAccess& access) {
  const bool publishes = !ports_to_relay(plan).empty();
  if (publishes && !access.sockets)
    throw Error(ErrorCode::no_network, "--publish needs bubblewrap",
                "`vaultc doctor` shows what is missing");
  return publishes || access.has_doors();
}

std::unique_ptr<Network> own_network(const plan::Plan& plan, exec::NetworkAccess access,
                                     const gateway::InspectorDoor& inspector) {
  if (!needs_own_gateway(plan, access)) return std::make_unique<ClosedNetwork>(plan.hosts);
  const bool only_publishes = !access.has_doors();
  gateway::Config config = exec::gateway_config(std::move(access));
  config.outside = gateway::this_machine(host::environment(), find_getent(plan));
  config.clients_are_marked = !plan.host_scopes.empty();
  return std::make_unique<OwnGateway>(plan, std::move(config), only_publishes, inspector);
}

std::optional<std::string> find_getent(const plan::Plan& plan) {
  if (plan.platform == plan::Platform::macos) return std::nullopt;
  std::optional<std::string> getent = exec::find_helper("getent", plan);
  if (!getent)
    throw Error(ErrorCode::no_getent, "host rules need the system's `getent` to look names up");
  return getent;
}

void allow_many_descriptors() {
  constexpr rlim_t enough = 24'000;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, enough));
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace vaultc::supervisor
