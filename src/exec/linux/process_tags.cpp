#include "exec/linux/process_tags.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "exec/common/starting.hpp"

namespace vaultc::exec {

std::optional<std::uint32_t> read_tag(pid_t thread) {
  rlimit locks{};
  if (prlimit(thread, RLIMIT_LOCKS, nullptr, &locks) != 0) return std::nullopt;
  return static_cast<std::uint32_t>(std::min<rlim_t>(locks.rlim_cur, tag_limit));
}

bool write_tag(pid_t thread, std::uint32_t tag) {
  const rlimit locks{.rlim_cur = tag, .rlim_max = tag_limit};
  return prlimit(thread, RLIMIT_LOCKS, &locks, nullptr) == 0;
}

bool would_change_tag(std::string_view call, const std::array<std::uint64_t, 6>& arguments) {
  const auto is_locks = [](std::uint64_t resource) {
    return static_cast<std::uint32_t>(resource) == RLIMIT_LOCKS;
  };
  if (call == "setrlimit") return is_locks(arguments[0]);
  return call == "prlimit64" && is_locks(arguments[1]) && arguments[2] != 0;
}

}  // namespace vaultc::exec
