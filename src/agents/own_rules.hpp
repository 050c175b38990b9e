#pragma once

// An agent's own restrictions on commands see only the rewritten text, and so stop matching. These
// carry them over. Its allows are left behind, and its rules on other tools still hold.

#include <span>

#include "agents/hook_protocol.hpp"
#include "agents/import.hpp"

namespace vaultc::agents {

// Each throws a JSON type error for a setting of the wrong form.
void import_claudes_restrictions(Imported& out, const Json& settings);
// Its rules on paths and hosts, which its own sandbox puts on commands. The settings' paths
// start from `root`, which is `.` or begins with `~` or `/`.
void import_claudes_sandbox(Imported& out, const Json& settings, const std::string& root,
                            const Origin& origin);
// With that sandbox off, they held only for the few commands that it knows to read or write a file.
void warn_of_claudes_path_rules(Imported& out, const Json& settings);
void import_geminis_restrictions(Imported& out, const Json& settings);
// One of the TOML files in its `policies` folder.
void import_geminis_policy(Imported& out, const Json& policy);
void import_opencodes_restrictions(Imported& out, const Json& settings);

// Claude Code's `--disallowedTools` and Copilot's `--deny-tool`.
void import_denying_options(Imported& out, Agent agent, std::span<const std::string> words);

// What follows each of these options, up to the next option.
std::vector<std::string> option_values(std::span<const std::string> words, std::string_view names);

}  // namespace vaultc::agents
