#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"

namespace vaultc::access {

enum class Architecture : std::uint8_t { x86_64, aarch64 };

struct Syscall {
  std::string_view name;
  std::int16_t x86_64;  // -1 where the architecture lacks it
  std::int16_t aarch64;
  bool in_base_profile;

  int number(Architecture architecture) const {
    return architecture == Architecture::x86_64 ? x86_64 : aarch64;
  }
};

// Our own table: Debian's libseccomp does not know the newest calls.
std::span<const Syscall> every_syscall();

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
  Ruling decide(const Syscall& call) const;
};

// Every name that `syscall_rule` accepts.
std::vector<std::string_view> syscall_names();

}  // namespace vaultc::access
