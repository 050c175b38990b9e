#include "supervisor/later_files.hpp"

#include <algorithm>

#include "base/path.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::string_view later_paths[] = {
    ".agents/skills",   ".claude/agents",        ".claude/commands",        ".claude/skills",
    ".cursor/commands", ".cursor/skills",        ".gemini/commands",        ".gemini/skills",
    ".github/skills",   ".opencode/command",     ".opencode/commands",      ".opencode/skill",
    ".opencode/skills", ".devcontainer",         ".idea/runConfigurations", ".vscode/launch.json",
    ".vscode/mcp.json", ".vscode/settings.json", ".vscode/tasks.json",      ".zed/settings.json",
    ".zed/tasks.json"};
constexpr std::string_view later_name_anywhere = ".envrc";

// Empty if `path` is not beneath the workspace.
std::string_view from_workspace(std::string_view workspace, std::string_view path) {
  if (path == workspace || !is_within(path, workspace)) return {};
  return path.substr(workspace.size() + 1);
}

}  // namespace

bool runs_later(std::string_view workspace, std::string_view path) {
  const std::string_view inside = from_workspace(workspace, path);
  if (!inside.empty() && base_name(path) == later_name_anywhere) return true;
  const auto holds_it = [&](std::string_view later) { return is_within(inside, later); };
  return inside.starts_with('.') && std::ranges::any_of(later_paths, holds_it);
}

std::vector<std::string> later_files_beneath(std::string_view workspace, std::string_view path) {
  const std::string_view inside = from_workspace(workspace, path);
  if (inside.empty()) return {};
  std::vector<std::string> found = {child_path(path, later_name_anywhere)};
  for (const std::string_view later : later_paths) {
    if (is_within(later, inside)) found.push_back(child_path(workspace, later));
  }
  return found;
}

}  // namespace vaultc::supervisor
