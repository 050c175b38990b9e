#pragma once

// Reads the syntax of Git's config files, as git-config(1) gives it. It follows no include.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::host {

struct GitSetting {
  std::string section;                    // in lower case
  std::optional<std::string> subsection;  // as written, but in lower case from `[a.b]`
  std::string key;                        // in lower case
  std::optional<std::string> value;       // none for a bare key, which means "true"

  // As `git config --list` shows it: "remote.origin.url".
  std::string name() const;

  bool operator==(const GitSetting&) const = default;
};

struct GitConfig {
  std::vector<GitSetting> settings;  // in order, up to any fault
  bool is_valid = true;              // Git refuses to work with a file that is not
};

GitConfig parse_git_config(std::string_view text);

}  // namespace vaultc::host
