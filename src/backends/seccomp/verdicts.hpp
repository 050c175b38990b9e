#pragma once

// What a filter answers to each system call, as plain data. It is an allow-list.
//
// A filter sees numbers, never what a pointer leads to. So `clone3` and io_uring, which pass their
// requests in memory, fail with ENOSYS, on which libraries fall back to calls that it can see.
// A call of another ABI (i386, x32) has other numbers, and always kills the process.

#include <cstdint>
#include <vector>

#include "backends/seccomp/options.hpp"

namespace vaultc::seccomp {

inline constexpr std::uint32_t every_bit = 0xFFFFFFFF;

// Holds if `argument & mask == value`. The kernel ignores the high 32 bits of the arguments that
// are tested, so a test that looked at them could be dodged by setting one.
struct ArgumentTest {
  std::uint32_t argument = 0;
  std::uint32_t mask = every_bit;
  std::uint32_t value = 0;
};

struct Branch {
  std::vector<ArgumentTest> tests;  // all must hold; at most one for each argument
  std::uint32_t result = 0;
};

struct Verdict {
  std::vector<Branch> branches;  // the first that holds decides
  std::uint32_t otherwise = 0;
};

struct CallVerdict {
  std::uint32_t number = 0;
  Verdict verdict;
};

struct Verdicts {
  access::Architecture architecture = native_architecture;
  std::vector<CallVerdict> calls;
  std::uint32_t unknown_call = 0;  // the result for every other number
};

Verdicts verdicts_of(const access::Syscalls& rules, const Options& options);

}  // namespace vaultc::seccomp
