#pragma once

// Trusting a project: what accepting its files would change, and accepting exactly those.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/options.hpp"
#include "lint/diff.hpp"

namespace vaultc::engine {

struct FileChange {
  enum class Kind : std::uint8_t { added, changed, removed };

  Kind kind = Kind::added;
  std::string path;
};

struct SettingChange {
  std::string name;
  std::optional<std::string> value;  // none if it is no longer set
};

// The files as they are, beside the accepted copy; with none, beside the user's own policy alone.
struct TrustReview {
  std::string project;
  std::string home;
  bool has_record = false;
  std::vector<FileChange> files;
  std::vector<SettingChange> settings;
  lint::Difference decisions;
  load::Snapshot snapshot;  // what was shown, so that a later edit is not accepted with it

  bool has_policy() const { return !snapshot.files.empty(); }
};

TrustReview review_trust(Options options);
// Accepting that the policy is gone ends the trust.
void grant_trust(const TrustReview& review);
// False if the project was not trusted.
bool revoke_trust(const compile::ProjectContext& context);

}  // namespace vaultc::engine
