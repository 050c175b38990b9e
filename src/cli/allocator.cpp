// The pool behind an ArenaScope. Only the main thread is given its blocks. A sanitized build leaves
// this file out, so that it sees each object by itself; the pool has tests of its own.

#include <cstdlib>
#include <new>

#include "base/arena.hpp"
#include "cli/block_pool.hpp"

namespace {

constexpr std::size_t pool_pages = 65536;  // 128 MiB, of which only what is used is ever touched

constinit vaultc::cli::BlockPool<pool_pages> pool;
constinit thread_local bool owns_pool = false;

[[gnu::constructor]] void claim_pool() { owns_pool = true; }

}  // namespace

void* operator new(std::size_t size) {
  void* memory = owns_pool && vaultc::ArenaScope::is_open() ? pool.take(size) : nullptr;
  if (memory == nullptr) memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  if (!pool.holds(memory)) {
    std::free(memory);
  } else if (owns_pool) {
    pool.give_back(memory);
  } else {
    pool.give_back_from_another_thread(memory);
  }
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
