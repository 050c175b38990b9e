#pragma once

#include <optional>
#include <string_view>

#include "plan/fidelity.hpp"
#include "policy/policy.hpp"

namespace vaultc::cli {

inline constexpr std::string_view target_names =
    "plan|seccomp|landlock|bwrap|nftables|seatbelt|windows|codex";

// Nothing for a target that is not tied to one.
std::optional<plan::Platform> platform_of(std::string_view target);

// What all the layers of the target's platform enforce together.
plan::FidelityReport whole_fidelity(std::string_view target, const plan::Plan& plan,
                                    const policy::Policy& policy, bool with_allows = false);

}  // namespace vaultc::cli
