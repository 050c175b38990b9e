#pragma once

// An agent's own settings on this machine: where they are, and what they say.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "agents/registration.hpp"
#include "base/json_fwd.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

enum class Scope : std::uint8_t { project, user };

class AgentSettings {
 public:
  // `options` must outlive this. `project` is the folder whose settings count as the project's.
  AgentSettings(agents::Agent agent, const Options& options, std::string project, std::string home);

  agents::Agent agent() const { return agent_; }
  const std::string& project() const { return project_; }
  const std::string& home() const { return home_; }

  std::string folder(Scope scope) const;
  std::string path(Scope scope, std::string_view name) const;
  // Empty if it is missing. A project's file must not lead out of it, or to one that is hidden.
  std::string read(Scope scope, std::string_view name) const;
  // JSON, with comments where the agent allows them, or TOML. Throws a located Error.
  Json parse(Scope scope, std::string_view name) const;

  // Of the environment that the agent would get. Nothing if it is unset or empty.
  std::optional<std::string> variable(std::string_view name) const;
  bool is_switched_on(std::string_view name) const;

  // For `hook_files`. This must outlive it.
  agents::SettingsFolder as_folder(Scope scope) const;
  // Whether a shell would find the program.
  bool can_start(const std::string& program) const;

 private:
  agents::Agent agent_;
  const Options& options_;
  std::string project_;
  std::string home_;
};

}  // namespace vaultc::engine
