#pragma once

#include <cstdint>

#include "access/syscalls.hpp"

namespace vaultc::seccomp {

#ifdef __aarch64__
inline constexpr access::Architecture native_architecture = access::Architecture::aarch64;
#else
inline constexpr access::Architecture native_architecture = access::Architecture::x86_64;
#endif

// Which calls are shown to a listener before the kernel acts on them. The listener must answer a
// refused call as the filter without notices would.
enum class Notices : std::uint8_t {
  none,
  changes,     // refused calls, connections, and calls that write, make or remove a file
  starts,      // and each program as it starts
  everything,  // and reading files
};

struct Options {
  access::Architecture architecture = native_architecture;
  // Where no other layer keeps the host's network, or its Unix sockets, out of reach.
  bool refuse_internet_sockets = false;
  bool refuse_unix_sockets = false;
  Notices notices = Notices::none;

  bool operator==(const Options&) const = default;
};

}  // namespace vaultc::seccomp
