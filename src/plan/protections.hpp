#pragma once

// Protected names that do not exist yet, which no mount can hold. Nothing here looks at a disk.

#include <string_view>

#include "plan/plan.hpp"

namespace vaultc::plan {

// The protection that making a `kind` at `path` would break, or null. `path` is normal, and its
// folders hold no link. It is null for what is only reported, such as a new policy or repository,
// and for the folders and sample hooks of a new submodule.
access::RuleRef protection_against(const Plan& plan, std::string_view path, FileKind kind);

// Whether a submodule's config, hooks folder or `commondir` at `path` may not be written.
bool guards_submodule_file(const Plan& plan, std::string_view path);

}  // namespace vaultc::plan
