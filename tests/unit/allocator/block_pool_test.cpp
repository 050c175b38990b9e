#include "cli/block_pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <thread>
#include <vector>

namespace {

using Pool = vaultc::cli::BlockPool<32>;

std::set<void*> take_all(Pool& pool, std::size_t size) {
  std::set<void*> blocks;
  while (void* block = pool.take(size)) REQUIRE(blocks.insert(block).second);
  return blocks;
}

}  // namespace

TEST_CASE("blocks are aligned and never overlap, however full the pool is") {
  struct Held {
    std::span<unsigned char> bytes;
    unsigned char mark = 0;
  };
  const auto pool = std::make_unique<Pool>();
  std::mt19937 random(1);
  std::vector<Held> held;
  int refusals = 0;
  for (int round = 0; round < 20'000; ++round) {
    if (!held.empty() && random() % 5 < 2) {
      std::swap(held[random() % held.size()], held.back());
      const Held& last = held.back();
      REQUIRE(std::ranges::count(last.bytes, last.mark) == std::ssize(last.bytes));
      pool->give_back(last.bytes.data());
      held.pop_back();
      continue;
    }
    const std::size_t size = 1 + random() % Pool::largest;
    auto* memory = static_cast<unsigned char*>(pool->take(size));
    if (memory == nullptr) {
      ++refusals;
      continue;
    }
    REQUIRE(pool->holds(memory + size - 1));
    REQUIRE(reinterpret_cast<std::uintptr_t>(memory) % alignof(std::max_align_t) == 0);
    held.push_back({.bytes = {memory, size}, .mark = static_cast<unsigned char>(round)});
    std::ranges::fill(held.back().bytes, held.back().mark);
  }
  CHECK(refusals > 0);
}

TEST_CASE("what is not small is left to malloc") {
  const auto pool = std::make_unique<Pool>();
  for (const std::size_t size : {std::size_t{0}, Pool::largest + 1, SIZE_MAX})
    CHECK(pool->take(size) == nullptr);
  CHECK(!pool->holds(nullptr));
  CHECK(!pool->holds(&pool));
}

TEST_CASE("what other threads hand back is used again") {
  constexpr std::size_t size = 32;
  const auto pool = std::make_unique<Pool>();
  const std::set<void*> blocks = take_all(*pool, size);
  const std::vector<void*> list(blocks.begin(), blocks.end());
  const auto hand_back = [&](std::size_t first) {
    for (std::size_t at = first; at < list.size(); at += 2)
      pool->give_back_from_another_thread(list[at]);
  };
  std::thread even(hand_back, 0);
  std::thread odd(hand_back, 1);
  std::set<void*> again = take_all(*pool, size);
  even.join();
  odd.join();
  again.merge(take_all(*pool, size));
  CHECK(again == blocks);
}
