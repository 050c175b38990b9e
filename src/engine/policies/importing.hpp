#pragma once

// `vaultc import`: from another tool's file to rules that are known to load.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include "agents/import.hpp"

namespace vaultc::engine {

enum class OtherTool : std::uint8_t { claude, codex, srt };

std::optional<OtherTool> other_tool_named(std::string_view name);

// Tries each rule alone, so that one which does not load is listed and the rest are kept.
void leave_out_rules_that_fail(agents::Imported& imported);

// Throws if the file cannot be read, or does not hold that tool's settings.
agents::Imported import_settings(OtherTool tool, const std::string& file);

// Throws if the file exists.
void write_new_policy(const std::string& file, std::string_view text);

}  // namespace vaultc::engine
