#include "backends/seccomp/library/default_filters.hpp"

namespace vaultc::seccomp {
namespace {

struct DefaultFilter {
  access::UnlistedSyscall unlisted = access::UnlistedSyscall::fail;
  Options options;
  std::size_t first = 0;  // in `instruction_table`
  std::size_t size = 0;
};

#include "backends/seccomp/default_filters.inc"

}  // namespace

std::span<const Instruction> default_filter(const access::Syscalls& rules, const Options& options) {
  if (!rules.entries.empty()) return {};
  for (const DefaultFilter& filter : filter_table) {
    if (filter.unlisted == rules.unlisted && filter.options == options)
      return std::span(instruction_table).subspan(filter.first, filter.size);
  }
  return {};
}

}  // namespace vaultc::seccomp
