#include "supervisor/session/served_agents.hpp"

#include <algorithm>
#include <csignal>

#include "exec/common/callers.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::chrono::seconds time_between_looks_at_agents{1};

bool has_exited(pid_t process, const Descriptor& watch) {
  if (!watch) return kill(process, 0) != 0 && errno == ESRCH;
  pollfd exit{.fd = watch.get(), .events = POLLIN};
  return poll(&exit, 1, 0) > 0;
}

}  // namespace

void ServedAgents::add(pid_t process) {
  if (process <= 0 || watches_.contains(process)) return;
  Descriptor watch = exec::watch_for_exit(process);
  if (has_exited(process, watch)) return;
  watches_.emplace(process, std::move(watch));
  has_had_one_ = true;
}

void ServedAgents::add_sources(std::vector<pollfd>& sources) const {
  for (const auto& [process, watch] : watches_)
    sources.push_back({.fd = watch.get(), .events = POLLIN});
}

std::optional<std::chrono::milliseconds> ServedAgents::time_to_next_look() const {
  const auto is_watched = [](const auto& entry) { return static_cast<bool>(entry.second); };
  if (std::ranges::all_of(watches_, is_watched)) return std::nullopt;
  return time_between_looks_at_agents;
}

bool ServedAgents::have_all_exited() {
  std::erase_if(watches_, [](const auto& entry) { return has_exited(entry.first, entry.second); });
  return has_had_one_ && watches_.empty();
}

}  // namespace vaultc::supervisor
