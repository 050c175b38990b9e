// Parsing makes and frees a great many small objects, and `malloc` was a fifth of its cost. So the
// program keeps small blocks on free lists. They are cut from one region, by the main thread only;
// everything else still goes to `malloc`.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t step = 16;
constexpr std::size_t largest = 256;
constexpr std::size_t page_size = 2048;
constexpr std::size_t page_count = 32768;

struct Block {
  Block* next;
};

alignas(step) std::array<std::byte, page_size * page_count> region;
std::array<std::uint8_t, page_count> size_of_page;  // in steps
std::size_t pages_used = 0;

thread_local std::array<Block*, largest / step + 1> free_blocks;
thread_local bool may_cut_pages = false;

[[gnu::constructor]] void claim_region() { may_cut_pages = true; }

void put_back(void* memory, std::size_t steps) {
  free_blocks[steps] = new (memory) Block{free_blocks[steps]};
}

bool cut_page(std::size_t steps) {
  if (!may_cut_pages || pages_used == page_count) return false;
  size_of_page[pages_used] = static_cast<std::uint8_t>(steps);
  std::byte* page = &region[pages_used++ * page_size];
  for (std::size_t count = page_size / (steps * step); count-- > 0;)
    put_back(page + count * steps * step, steps);
  return true;
}

}  // namespace

void* operator new(std::size_t size) {
  const std::size_t steps = (size + step - 1) / step;
  if (size > 0 && size <= largest && (free_blocks[steps] != nullptr || cut_page(steps))) {
    Block* block = free_blocks[steps];
    free_blocks[steps] = block->next;
    return block;
  }
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(region.data());
  offset < region.size() ? put_back(memory, size_of_page[offset / page_size]) : std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
