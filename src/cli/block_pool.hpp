#pragma once

// Small blocks on free lists, cut from one region a page at a time. One thread owns a pool, and
// only that thread is given blocks. Any thread may hand one back.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace vaultc::cli {

template <std::size_t page_count>
class BlockPool {
 public:
  static constexpr std::size_t largest = 512;
  static constexpr std::size_t page_size = 2048;

  // Null if `size` is 0 or over `largest`, or the region is used up.
  void* take(std::size_t size) {
    if (size == 0 || size > largest) return nullptr;
    const std::size_t steps = (size + step - 1) / step;
    if (free_blocks_[steps] == nullptr && !refill(steps)) return nullptr;
    Block* block = free_blocks_[steps];
    free_blocks_[steps] = block->next;
    return block;
  }

  bool holds(const void* memory) const { return offset_of(memory) < region_.size(); }

  void give_back(void* memory) { push(memory, steps_of_page_[offset_of(memory) / page_size]); }

  void give_back_from_another_thread(void* memory) {
    auto* block = new (memory) Block{returned_.load()};
    while (!returned_.compare_exchange_weak(block->next, block)) {
    }
  }

 private:
  static constexpr std::size_t step = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

  struct Block {
    Block* next;
  };

  std::uintptr_t offset_of(const void* memory) const {
    return reinterpret_cast<std::uintptr_t>(memory) -
           reinterpret_cast<std::uintptr_t>(region_.data());
  }

  void push(void* memory, std::size_t steps) {
    free_blocks_[steps] = new (memory) Block{free_blocks_[steps]};
  }

  [[gnu::noinline]] bool refill(std::size_t steps) {
    for (Block* block = returned_.exchange(nullptr); block != nullptr;) {
      Block* next = block->next;
      give_back(block);
      block = next;
    }
    if (free_blocks_[steps] != nullptr) return true;
    if (pages_used_ == page_count) return false;
    steps_of_page_[pages_used_] = static_cast<std::uint8_t>(steps);
    std::byte* page = &region_[pages_used_++ * page_size];
    const std::size_t size = steps * step;
    for (std::size_t count = page_size / size; count-- > 0;) push(page + count * size, steps);
    return true;
  }

  std::array<Block*, largest / step + 1> free_blocks_{};
  std::atomic<Block*> returned_ = nullptr;
  std::size_t pages_used_ = 0;
  std::array<std::uint8_t, page_count> steps_of_page_{};
  alignas(step) std::array<std::byte, page_size * page_count> region_{};
};

}  // namespace vaultc::cli
