#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.hpp"
#include "base/source.hpp"

namespace vaultc::load {

// A `vault.toml`. Its paths are absolute here.
struct Settings {
  std::vector<std::string> policies;
  std::optional<std::string> workspace;
  std::optional<std::string> audit_log;
  bool is_locked = false;  // only the machine's can be
};

inline constexpr std::size_t settings_size_limit = std::size_t{1} << 20;

// Relative paths start from `folder`. Throws a located Error for an unknown setting.
Settings parse_settings(const Source& source, const std::string& folder, const std::string& home);

// Any TOML document, for `import`.
Json toml_as_json(const Source& source);

}  // namespace vaultc::load
