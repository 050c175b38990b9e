#pragma once

// An agent's own restrictions on commands see only the rewritten text, and so stop matching. These
// carry them over. Its allows are left behind, and its rules on other tools still hold.

#include "agents/import.hpp"

namespace vaultc::agents {

// Each throws a JSON type error for a setting of the wrong form.
void import_claudes_restrictions(Imported& out, const Json& settings);
void import_geminis_restrictions(Imported& out, const Json& settings);
// One of the TOML files in its `policies` folder.
void import_geminis_policy(Imported& out, const Json& policy);
void import_opencodes_restrictions(Imported& out, const Json& settings);

}  // namespace vaultc::agents
