#pragma once

// Keeps hidden files out of an agent's own search tool.
//
// Refusing every search of a project that has a `.env` would be in the way, and refusing only those
// that match would tell what the file holds. So the tool's pattern of files is changed to leave
// them out. If a tool misreads that pattern, it finds nothing.

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "agents/hook_protocol.hpp"

namespace vaultc::agents {

struct HiddenPath {
  std::string path;  // from the folder that is searched
  bool is_folder = false;
};

// What the tool hands its pattern to.
enum class Searcher : std::uint8_t { ripgrep, git, other };

// The argument that holds the pattern.
const char* filter_field(Agent sender);

// The pattern to use instead; empty if the tool's own will do, and nothing if none can.
std::optional<std::string> filter_without(const Event& event, std::span<const HiddenPath> hidden,
                                          Searcher searcher);

}  // namespace vaultc::agents
