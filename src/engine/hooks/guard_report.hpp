#pragma once

// Whether an agent that is started in the current folder would be guarded. An agent says nothing
// when it skips a hook, so this reads its settings as it would.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/hooks/agent_settings.hpp"

namespace vaultc::engine {

struct Guarding {
  // From worst to best.
  enum class State : std::uint8_t {
    unguarded,
    blocked,  // the hook cannot start, so every tool is refused
    partly,
    guarded,
  };

  agents::Agent agent = agents::Agent::claude;
  State state = State::unguarded;
  std::string detail;
  std::string remedy;
};

std::string_view name_of(Guarding::State state);

// One for each agent that is on PATH or has the hook. `program` is the running vaultc.
std::vector<Guarding> guard_report(const Options& options, const std::string& program);

}  // namespace vaultc::engine
