#pragma once

// Where a repository's remotes lead, from the user's config and its own. It follows no include.

#include <cstdint>
#include <string>
#include <vector>

#include "host/disk.hpp"
#include "host/git_config.hpp"

namespace vaultc::host {

enum class GitDirection : std::uint8_t { fetch, push };

class GitRemotes {
 public:
  // For Git when it is run in `folder`.
  GitRemotes(const Disk& disk, const std::string& home, const std::string& folder);

  std::vector<std::string> names() const;
  // The one that Git takes if the command names none.
  std::string default_name(GitDirection direction) const;
  // What is no remote's name is taken for a URL. `insteadOf` has been applied.
  std::vector<std::string> urls(const std::string& name, GitDirection direction) const;
  std::vector<std::string> submodule_urls() const;

 private:
  std::vector<std::string> values_of(const std::string& name) const;
  // By the longest prefix that has a setting with this key; nothing if none has.
  std::optional<std::string> rewritten(const std::string& url, std::string_view key) const;

  std::vector<GitSetting> settings_;
  std::string branch_;
};

}  // namespace vaultc::host
