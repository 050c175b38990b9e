// Parsing, evaluating, judging and planning all make and free a great many small objects, and with
// `malloc` each of them takes a fifth to a third more instructions. So the main thread has a pool.
//
// Other threads, which are the gateway's and read hostile bytes, get only `malloc`'s memory, with
// its checks. A sanitized build leaves this file out, so that it sees each object by itself; the
// pool has tests of its own.

#include <cstdlib>
#include <new>

#include "cli/block_pool.hpp"

namespace {

constexpr std::size_t pool_pages = 65536;  // 128 MiB, of which only what is used is ever touched

constinit vaultc::cli::BlockPool<pool_pages> pool;
constinit thread_local bool owns_pool = false;

[[gnu::constructor]] void claim_pool() { owns_pool = true; }

}  // namespace

void* operator new(std::size_t size) {
  void* memory = owns_pool ? pool.take(size) : nullptr;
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
