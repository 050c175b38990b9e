#pragma once

#include <mutex>
#include <vector>

#include "gateway/gateway.hpp"

namespace vaultc::gateway {

// Carries events from the gateway's thread to its owner's.
class EventQueue {
 public:
  void add(Event event);
  std::vector<Event> take();
  int ready() const { return bell_.read_end.get(); }

 private:
  std::mutex mutex_;
  std::vector<Event> events_;
  Pipe bell_ = make_pipe();  // holds one byte exactly while there are events
};

}  // namespace vaultc::gateway
