#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"

namespace vaultc::access {

struct SyscallEntry {
  std::string name;
  Decision decision = Decision::allow;
  Standing standing = Standing::trusted;
  RuleRef rule;
};

enum class UnlistedSyscall : std::uint8_t { fail, kill };

// Which system calls a command may make: the written rules over the base profile's allow-list.
struct Syscalls {
  std::vector<SyscallEntry> entries;
  UnlistedSyscall unlisted = UnlistedSyscall::fail;
  RuleRef unlisted_rule;  // the `defaults` call that chose `kill`, if one did

  Ruling decide(std::string_view name) const;
};

// Every name that `syscall_rule` accepts.
std::vector<std::string_view> syscall_names();

}  // namespace vaultc::access
