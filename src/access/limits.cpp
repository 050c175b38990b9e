#include "access/limits.hpp"

namespace vaultc::access {

std::string_view name_of(Resource resource) {
  constexpr std::string_view names[] = {"memory", "processes", "seconds"};
  return names[static_cast<int>(resource)];
}

std::optional<std::uint64_t> Amounts::of(Resource resource) const {
  switch (resource) {
    case Resource::memory: return memory;
    case Resource::processes: return processes;
    case Resource::seconds: return seconds;
  }
  return std::nullopt;
}

std::optional<Bound> Limits::smallest(Resource resource) const {
  std::optional<Bound> found;
  for (const LimitEntry& entry : entries) {
    const std::optional<std::uint64_t> most = entry.amounts.of(resource);
    if (most && (!found || *most < found->most))
      found = {.resource = resource, .most = *most, .rule = entry.rule};
  }
  return found;
}

}  // namespace vaultc::access
