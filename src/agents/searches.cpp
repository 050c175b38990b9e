#include "agents/searches.hpp"

#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

constexpr std::size_t longest_filter = std::size_t{64} << 10;

// ripgrep matches from wherever the agent starts it, so only the end of the path is certain. A tool
// may split its pattern at a space or a comma, so any unusual byte becomes a wildcard.
std::string glob_for(const HiddenPath& hidden) {
  std::string glob = "**/";
  for (const char c : hidden.path)
    glob += is_name_character(c) || c == '/' || c == '.' || c == '-' ? c : '?';
  return glob;
}

// The names that a pattern's last part stands for, with one list in braces spelt out.
std::vector<std::string> name_globs(std::string_view pattern) {
  const std::size_t open = pattern.find('{');
  const std::size_t close = pattern.find('}');
  if (pattern.starts_with('!') || pattern.starts_with(':') ||
      pattern.find_first_of(" \\[(") != pattern.npos)
    return {"*"};
  if (open == pattern.npos) return {contains(pattern, ',') ? "*" : std::string(base_name(pattern))};
  if (close < open || close == pattern.npos || pattern.rfind('{') != open) return {"*"};
  std::vector<std::string> globs;
  for (const std::string_view choice : split(pattern.substr(open + 1, close - open - 1), ',')) {
    std::string whole(pattern.substr(0, open));
    globs.emplace_back(base_name(whole.append(choice).append(pattern.substr(close + 1))));
  }
  return globs;
}

// Without a wildcard in it, Git's own search takes a pattern for a folder too.
bool may_reach(std::string_view pattern, const HiddenPath& hidden) {
  if (hidden.is_folder || pattern.ends_with('/') || !has_wildcard(pattern)) return true;
  const std::string path = ascii_lower(hidden.path);
  if (glob_matches(ascii_lower(pattern), path)) return true;
  return std::ranges::any_of(name_globs(ascii_lower(pattern)), [&](const std::string& glob) {
    return glob_matches(glob, base_name(path)) || glob_matches(glob, path);
  });
}

// Empty if the searcher has no one pattern for that.
std::string excluding(std::span<const HiddenPath> hidden, Agent sender, Searcher searcher) {
  std::vector<std::string> globs(hidden.size());
  std::ranges::transform(hidden, globs.begin(), glob_for);
  std::ranges::sort(globs);
  globs.erase(std::unique(globs.begin(), globs.end()), globs.end());
  if (sender == Agent::claude) return "!" + join(globs, " !");
  if (searcher == Searcher::ripgrep) return "!{" + join(globs, ",") + "}";
  const std::string name(base_name(hidden[0].path));
  const auto has_that_name = [&](const HiddenPath& other) {
    return !other.is_folder && base_name(other.path) == name;
  };
  if (searcher != Searcher::git || !std::ranges::all_of(hidden, has_that_name)) return {};
  return ":(exclude,glob)" + glob_for({.path = name});
}

}  // namespace

const char* filter_field(Agent sender) {
  if (sender == Agent::gemini) return "include_pattern";
  return sender == Agent::opencode ? "include" : "glob";
}

std::optional<std::string> filter_without(const Event& event, std::span<const HiddenPath> hidden,
                                          Searcher searcher) {
  if (hidden.empty()) return "";
  // Gemini's other tool for many files has patterns of another kind.
  if (event.sender == Agent::gemini && event.tool_input->contains("include")) return std::nullopt;
  const Json given = event.tool_input->value(filter_field(event.sender), Json());
  const std::string own = given.is_string() ? given.get<std::string>() : "";
  const std::string exclusions = excluding(hidden, event.sender, searcher);
  const bool can_exclude = !exclusions.empty() && exclusions.size() <= longest_filter;
  if (can_exclude && own == exclusions) return "";  // another hook has been before us
  if (can_exclude && (own.empty() || is_listed("* ** **/*", own))) return exclusions;
  // Claude Code takes several patterns, of which the last wins. The others take one.
  if (can_exclude && event.sender == Agent::claude) return own + " " + exclusions;
  const auto is_reached = [&](const HiddenPath& path) { return may_reach(own, path); };
  return std::ranges::any_of(hidden, is_reached) ? std::nullopt : std::optional<std::string>("");
}

}  // namespace vaultc::agents
