#pragma once

// Takes connections from the door until it closes and the last has ended.

#include <map>

#include "inspector/relay.hpp"

namespace vaultc::inspector {

class Service {
 public:
  Service(const gateway::InspectorSetUp& set_up, Descriptor door, Descriptor secrets,
          Patience patience = {});

  std::string certificate_text() const { return tls_.authority().certificate_text(); }
  void run();

 private:
  void attend_to_door();
  void stop_if_done();

  gateway::Loop loop_;
  gateway::StandIns stand_ins_;
  Tls tls_;
  Secrets secrets_;
  Shared shared_;
  gateway::Socket door_;
  std::map<Relay*, std::shared_ptr<Relay>> relays_;
};

}  // namespace vaultc::inspector
