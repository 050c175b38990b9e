#pragma once

// A number on a process that its threads share and its children inherit, even once they are
// orphans. It is kept in the soft limit on file locks, which Linux has ignored since 2.4.25. The
// filter shows each call on that limit to the listener, which lets no command set it.

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vaultc::exec {

// `tag_limit` for a process that has none. Nothing if it cannot be read.
std::optional<std::uint32_t> read_tag(pid_t thread);
bool write_tag(pid_t thread, std::uint32_t tag);

// Whether this call, which the filter has shown us, would set that limit.
bool would_change_tag(std::string_view call, const std::array<std::uint64_t, 6>& arguments);

}  // namespace vaultc::exec
