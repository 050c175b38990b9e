#pragma once

// What one command, with all that it starts, may use up. Limits only narrow, so the smallest wins
// whatever its rule's standing.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"

namespace vaultc::access {

enum class Resource : std::uint8_t { memory, processes, seconds };

inline constexpr Resource every_resource[] = {Resource::memory, Resource::processes,
                                              Resource::seconds};

std::string_view name_of(Resource resource);

// The arguments of one call of `limits`. Memory is in bytes.
struct Amounts {
  std::optional<std::uint64_t> memory;
  std::optional<std::uint64_t> processes;
  std::optional<std::uint64_t> seconds;

  std::optional<std::uint64_t> of(Resource resource) const;
};

struct LimitEntry {
  Amounts amounts;
  RuleRef rule;
};

struct Bound {
  Resource resource = Resource::memory;
  std::uint64_t most = 0;
  RuleRef rule;
};

struct Limits {
  std::vector<LimitEntry> entries;

  std::optional<Bound> smallest(Resource resource) const;
};

}  // namespace vaultc::access
