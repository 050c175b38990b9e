#include "gateway/event_queue.hpp"

#include <unistd.h>

namespace vaultc::gateway {

void EventQueue::add(Event event) {
  const std::lock_guard lock(mutex_);
  if (events_.empty()) write_all(bell_.write_end.get(), "!");
  events_.push_back(std::move(event));
}

std::vector<Event> EventQueue::take() {
  const std::lock_guard lock(mutex_);
  if (events_.empty()) return {};
  char byte = 0;
  while (read(bell_.read_end.get(), &byte, 1) < 0 && errno == EINTR) continue;
  return std::exchange(events_, {});
}

}  // namespace vaultc::gateway
