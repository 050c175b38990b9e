#pragma once

// What a path's name says about it, for choosing a rule to offer. It looks at no disk, and nothing
// is permitted by it.

#include <string>
#include <string_view>
#include <vector>

#include "host/environment.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// A lock, or a name that is made up anew each time.
bool is_passing_name(std::string_view name);

// A service of the machine that libraries ask before they fall back on something else.
bool is_optional_service(std::string_view socket);

// A history, log or cache that its program does as well without.
bool is_optional_file(std::string_view path);

// A rule's text for exactly this path, which is relative to the workspace unless it is absolute.
std::string literal_pattern(std::string_view path);

// Whether it is the base profile's protection of a policy's files.
bool guards_the_policy(const access::RuleInfo& rule);

class PathKinds {
 public:
  PathKinds(const plan::Plan& plan, const host::Environment& environment);

  // A folder that many programs share, such as the home folder or `~/.config`.
  bool is_wide(std::string_view path) const;
  bool is_the_systems(std::string_view path) const;
  // What is written there runs later, outside any sandbox.
  bool runs_later(std::string_view path) const;
  // The folder whose grant permits writing `path` now and next time; `path` itself where the one
  // that holds it is wide.
  std::string lasting_folder(const std::string& path) const;

 private:
  std::string home_;
  std::string workspace_;
  std::vector<std::string> tool_homes_;  // each holds folders that are granted one by one
};

}  // namespace vaultc::engine
