#pragma once

// The Plan as a seccomp filter: an allow-list, searched by halves.
//
// A filter sees numbers, never what a pointer leads to. So `clone3` and io_uring, which pass their
// requests in memory, fail with ENOSYS, on which libraries fall back to calls that it can see.
// It is assembled here because libseccomp cannot name the newest calls and would add a
// millisecond to each launch; the tests check our numbers against libseccomp's.

#include "backends/seccomp/bpf.hpp"
#include "plan/fidelity.hpp"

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
  everything,  // reading and running files too
};

struct Options {
  access::Architecture architecture = native_architecture;
  // Where no other layer keeps the host's network, or its Unix sockets, out of reach.
  bool refuse_internet_sockets = false;
  bool refuse_unix_sockets = false;
  Notices notices = Notices::none;
};

Code compile(const plan::Plan& plan, const Options& options = {});
plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options = {});

}  // namespace vaultc::seccomp
