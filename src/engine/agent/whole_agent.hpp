#pragma once

// `vaultc agent`. The agent runs in a sandbox of its own, which shares no process table, loopback
// or `/tmp` with anything. Its hook and its commands reach a relay outside, where each command is
// judged and joins the session as it would under a plain hook. So the agent holds the key and runs
// no command, and the commands run and hold no key.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/agent/agent_program.hpp"
#include "engine/agent/hook_placement.hpp"
#include "engine/launch/launch.hpp"
#include "supervisor/session/relay.hpp"

namespace vaultc::engine {

class WholeAgent {
 public:
  // Serves the words of one vaultc that was started in the agent's sandbox, and gives its exit
  // code. The options are settled: no word may change them.
  using Server = std::function<int(const std::vector<std::string>& words, const Options& options)>;

  // Throws if the policy does not load, or if the agent could not be guarded.
  WholeAgent(Options given, const std::vector<std::string>& command, const Server& server);
  WholeAgent(const WholeAgent&) = delete;

  // With the agent's own policy.
  const Engine& engine() const { return engine_.value(); }
  LaunchRequest launch_request() const;
  // What the person should know before the agent takes the terminal.
  std::vector<std::string> remarks() const;

  // Returns when all that the agent's commands left running has ended.
  void end_session() const;

 private:
  AgentProgram program_;
  std::vector<std::string> arguments_;
  std::vector<std::string> remarks_on_rules_;
  std::optional<supervisor::Relay> relay_;
  std::optional<Engine> engine_;
  HookPlacement placement_;
};

}  // namespace vaultc::engine
