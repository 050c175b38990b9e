#pragma once

// A command's share of a gateway: its own, or its session's.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "exec/common/listener.hpp"
#include "exec/common/network_access.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::supervisor {

// As it stands, it does nothing.
class Network {
 public:
  virtual ~Network() = default;

  // Once the command has started, and so keeps the limits that it had.
  virtual void begin() {}
  // Polls readable while there are events to take.
  virtual int news() const { return -1; }
  virtual std::vector<plan::Event> take_events() { return {}; }
  virtual void answer(plan::QuestionId /*question*/, bool /*approved*/) {}
  // Answers a `connect_to_address` call, and gives what there is to report of it.
  virtual std::optional<plan::Event> answer_connection(const exec::Call& call,
                                                       exec::Listener& listener) {
    listener.let_through(call);
    return std::nullopt;
  }
  // Whether its session has ended, and so the command must.
  virtual bool is_lost() const { return false; }
  // Afterwards `take_events` gives all that has happened so far.
  virtual void catch_up() {}
  // The command has no process left. `take_events` then gives the rest.
  virtual void finish() {}
};

// A gateway in this process, if the Plan needs one. Throws if a port cannot be published.
std::unique_ptr<Network> own_network(const plan::Plan& plan, exec::NetworkAccess access,
                                     const gateway::InspectorDoor& inspector);

std::span<const std::uint16_t> ports_to_relay(const plan::Plan& plan);

// Whether the sandbox needs a gateway to itself. Throws if its ports cannot be published.
bool needs_own_gateway(const plan::Plan& plan, const exec::NetworkAccess& access);

// What looks names up for a gateway; none where the C library can. Throws if it is missing.
std::optional<std::string> find_getent(const plan::Plan& plan);

// Each of a gateway's connections takes several.
void allow_many_descriptors();

}  // namespace vaultc::supervisor
