#pragma once

// What a machine's administrator provides, in `/etc/vault/`: `@org//` modules, and the lock.

#include <optional>
#include <string>
#include <string_view>

#include "load/reader.hpp"
#include "load/settings.hpp"

namespace vaultc::load {

inline constexpr const char* machine_policy_folder = "/etc/vault";
inline constexpr std::string_view org_prefix = "@org//";

std::string user_policy_folder(const std::string& home);

// Throws if its settings cannot be read, since they may lock it.
bool is_machine_locked();

// The `vault.toml` in the machine's folder or the user's, if there is one.
std::optional<Settings> own_settings(const std::string& folder, const std::string& home,
                                     Reader& reader);

struct OrgModule {
  std::string library;  // the `lib` folder that holds it
  std::string path;
};

// `name` follows `@org//`. The machine's library comes first, so a user cannot shadow a module.
// With no `home` the user's is left out. Throws if there is no such module.
OrgModule find_org_module(const std::string& name, const std::optional<std::string>& home,
                          const Reader& reader);

}  // namespace vaultc::load
