#pragma once

// Some agents run a hook only once the person has trusted it, or its folder.

#include <optional>
#include <string>

#include "engine/hooks/agent_settings.hpp"

namespace vaultc::engine {

struct Distrust {
  std::string detail;
  std::string remedy;
};

// Nothing if the agent would run the hook.
std::optional<Distrust> distrust_of(const AgentSettings& settings, Scope scope,
                                    const agents::RegisteredHook& hook);

// What Codex records as `trusted_hash` for a hook in the text of its `hooks.json`.
std::string codex_hook_hash(std::string_view hooks_file, const agents::RegisteredHook& hook);

}  // namespace vaultc::engine
