#pragma once

// A project's own policy: `rules.star`, `.vault/`, its settings and the files that those name.

#include <string>
#include <vector>

#include "load/loader.hpp"
#include "load/settings.hpp"
#include "load/trust.hpp"

namespace vaultc::load {

// The project's `rules.star` and what is in its `.vault/`. Nothing is read.
std::vector<std::string> project_policy_files(const std::string& project);

// Whether it has those, or settings.
bool has_policy_files(const std::string& project);

// The same files, through a reader. Throws unless each is a regular file inside the project.
std::vector<std::string> usual_policy_files(Reader& reader, const std::string& project);

// Its `vault.toml` and `.vault/vault.toml`, joined. A path that leaves the project means what it
// meant in the work tree `accepted_in`.
Settings read_project_settings(Reader& reader, const std::string& project,
                               const std::string& accepted_in, const std::string& home);

// Adds the usual files, then those that `policies` name.
void add_project_policy(Loader& loader, Reader& reader, const std::string& project,
                        const std::vector<std::string>& policies, policy::Standing standing);

// Whether loading the project from `disk` would read anything else than `snapshot` holds.
bool differs_from(const Snapshot& snapshot, const Storage& disk, const std::string& project);

}  // namespace vaultc::load
