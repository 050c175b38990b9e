#pragma once

// Evaluating a policy, judging a script and making a Plan each use a great many small objects, and
// with `malloc` take a fifth to a third more instructions. So they open an ArenaScope, in which
// `cli/allocator.cpp` serves small objects from a pool. Such an object may outlive the scope.
//
// The supervisor and the gateway, which read what a running command sends, open none. They get
// `malloc`'s memory, with its checks.

#include <utility>

namespace vaultc {

class ArenaScope {
 public:
  ArenaScope() : was_open_(std::exchange(is_open_, true)) {}
  ArenaScope(const ArenaScope&) = delete;
  ~ArenaScope() { is_open_ = was_open_; }

  // On this thread.
  static bool is_open() { return is_open_; }

 private:
  static inline constinit thread_local bool is_open_ = false;
  bool was_open_;
};

}  // namespace vaultc
