#pragma once

// What `compile` can write, and `lint --target` can check a policy for.

#include <cstdint>
#include <optional>
#include <string_view>
#include "plan/fidelity.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {

enum class Target : std::uint8_t {
  plan,
  seccomp,
  landlock,
  bwrap,
  nftables,
  seatbelt,
  windows,
  codex
};

// In the order of `Target`.
inline constexpr std::string_view target_names =
    "plan|seccomp|landlock|bwrap|nftables|seatbelt|windows|codex";

// Throws unless `name` is one of those.
Target target_named(std::string_view name);

// Nothing for a target that is not tied to one.
std::optional<plan::Platform> platform_of(Target target);

// What the target's own artifact enforces.
plan::FidelityReport own_fidelity(Target target, const plan::Plan& plan,
                                  const policy::Policy& policy, bool with_allows);

// What all the layers of the target's platform enforce together.
plan::FidelityReport whole_fidelity(Target target, const plan::Plan& plan,
                                    const policy::Policy& policy, bool with_allows = false);

}  // namespace vaultc::engine
