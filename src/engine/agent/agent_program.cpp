#include "engine/agent/agent_program.hpp"

#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

// Cursor's hook cannot both ask and rewrite.
std::optional<agents::Agent> agent_by_file_name(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  for (const std::string_view ending : {".exe", ".js"}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  const std::optional<agents::Agent> agent = agents::parse_agent(name);
  return agent == agents::Agent::cursor ? std::nullopt : agent;
}

// A package of npm's needs the packages beside it.
std::string installation_of(const std::string& real_path) {
  constexpr std::string_view packages = "/node_modules/";
  const std::size_t at = real_path.find(packages);
  return at == std::string::npos ? real_path : real_path.substr(0, at + packages.size() - 1);
}

}  // namespace

AgentProgram find_agent(const std::string& word, const host::Environment& environment) {
  const std::string search_path = environment.value("PATH").value_or("");
  std::optional<std::string> path = contains(word, '/') ? normal_path(word, host::current_folder())
                                                        : host::find_program(word, search_path);
  if (path && ::access(path->c_str(), X_OK) != 0) path.reset();
  const std::string real_path = path ? host::locate(*path).path : "";

  std::optional<agents::Agent> agent = agent_by_file_name(word);
  if (!agent) agent = agent_by_file_name(real_path);
  if (!agent)
    throw Error(ErrorCode::usage,
                format_text("`{}` is not an agent that vaultc knows", shorten(word)),
                "give claude, codex, gemini, opencode or copilot; for any other program, use "
                "`vaultc run`");
  if (!path)
    throw Error(ErrorCode::usage, format_text("`{}` was not found", shorten(word)),
                "install it, or give its path");

  AgentProgram program{
      .agent = *agent, .path = *path, .installed = {*path, installation_of(real_path)}};
  if (const std::optional<std::string> node = host::find_program("node", search_path))
    program.installed.push_back(*node);
  return program;
}

}  // namespace vaultc::engine
