#include "inspector/service.hpp"

#include <sys/socket.h>
#include "gateway/sockets.hpp"
#include "host/descriptor_passing.hpp"

namespace vaultc::inspector {

Service::Service(const gateway::InspectorSetUp& set_up, Descriptor door, Descriptor secrets,
                 Patience patience)
    : stand_ins_(set_up.stand_ins),
      tls_(set_up),
      secrets_(loop_, std::move(secrets)),
      shared_{.loop = loop_,
              .tls = tls_,
              .secrets = secrets_,
              .stand_ins = stand_ins_,
              .patience = patience},
      door_(loop_, std::move(door)) {}

void Service::run() {
  loop_.post([this] { attend_to_door(); });
  loop_.run();
}

void Service::attend_to_door() {
  char knock = 0;

  auto [size, wires] = host::receive_with(door_.get(), {&knock, 1}, MSG_DONTWAIT);
  if (size == 0 || (size < 0 && !gateway::would_block())) {
    door_ = {};
    return stop_if_done();
  }
  for (Descriptor& wire : wires) {
    const auto relay = std::make_shared<Relay>(shared_, std::move(wire), [this](Relay* closed) {
      relays_.erase(closed);
      stop_if_done();
    });
    relays_.emplace(relay.get(), relay);
    relay->start();
  }
  door_.when_readable([this] { attend_to_door(); });
}

void Service::stop_if_done() {
  if (door_.get() < 0 && relays_.empty()) loop_.stop();
}

}  // namespace vaultc::inspector
