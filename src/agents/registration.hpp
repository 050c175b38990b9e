#pragma once

// What must be in an agent's settings for it to work under vaultc: the hook, and the exception that
// lets the rewritten command out of the agent's own sandbox and past its own questions.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/hook_protocol.hpp"

namespace vaultc::agents {

// Where an agent keeps its settings.
struct Layout {
  std::string_view title;     // as its maker names it
  std::string_view programs;  // on PATH
  std::string_view in_project;
  std::string_view in_home;
  std::string_view variable;        // which moves the user's folder,
  std::string_view below_variable;  // to this inside it
  std::string_view hook_file;       // in either folder
  bool needs_exact_folder = false;  // it reads a project's hooks only when started right there
};

const Layout& layout_of(Agent agent);

inline constexpr std::string_view codex_rules_file = "rules/vaultc.rules";
inline constexpr std::string_view gemini_policy_file = "policies/vaultc.toml";

struct Registration {
  std::string program;                 // the absolute path, which rewritten commands name
  std::string name;                    // by which the hook is started; empty for that path
  std::vector<std::string> arguments;  // further ones for the hook
};

struct SettingsFile {
  std::string name;  // from the agent's folder
  std::string content;
};

// An agent's folder as it is now.
struct SettingsFolder {
  enum class Kind : std::uint8_t {
    stand_in,  // the hook's file will be shown to the agent from elsewhere, so it must name no
               // other
    projects,
    users,
  };

  std::string path;  // for messages
  Kind kind = Kind::stand_in;
  // Gives empty text for a missing file. Unset, every file is missing.
  std::function<std::string(const std::string& name)> read;
  // Whether a hook that is registered under this name would start. Unset, it would.
  std::function<bool(const std::string& name)> can_start;
};

// The files that must change, with all else in them kept. Throws for settings that do not parse.
std::vector<SettingsFile> hook_files(Agent agent, const Registration& registration,
                                     const SettingsFolder& folder = {});

// The hook as it stands in an agent's settings.
struct RegisteredHook {
  std::string command;
  std::string program;  // its first word
  bool confines = false;
  // Of the group, and of the handler in it, in the agent's list.
  std::size_t group = 0;
  std::size_t handler = 0;
};

// `settings` is the text of the agent's `hook_file`, and `file` its name for messages.
std::optional<RegisteredHook> registered_hook(Agent agent, const Registration& registration,
                                              std::string_view settings, const std::string& file);

// The rule that has Codex ask about a rewritten command.
std::string codex_asking_rule(const std::string& program);

// Empty text is an empty object. Throws a located Error.
Json parse_settings(std::string_view settings, const std::string& file);

// Null where any of the keys is missing.
Json setting_at(const Json& root, const std::vector<std::string_view>& keys);

}  // namespace vaultc::agents
