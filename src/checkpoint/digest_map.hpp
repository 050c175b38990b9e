#pragma once

// A map from digests that only grows. Its items lie in the order in which they came, which is the
// order in which a scan asks for them; `std::unordered_map` misses the cache several times for
// each.

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "checkpoint/digest.hpp"

namespace vaultc::checkpoint {

template <typename Value>
class DigestMap {
 public:
  // Null if it has none.
  const Value* find(const Digest& digest) const {
    const std::uint32_t number = slots_[slot_for(digest)];
    return number == 0 ? nullptr : &items_[number - 1].second;
  }

  // The value that it now has, and whether that is the given one.
  std::pair<Value&, bool> try_emplace(const Digest& digest, const Value& value) {
    if (2 * items_.size() >= slots_.size()) grow();
    std::uint32_t& number = slots_[slot_for(digest)];
    if (number != 0) return {items_[number - 1].second, false};
    items_.emplace_back(digest, value);
    number = static_cast<std::uint32_t>(items_.size());
    return {items_.back().second, true};
  }

  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  // Its own, or else the free one that it would get.
  std::size_t slot_for(const Digest& digest) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = DigestHash()(digest) & mask;
    while (slots_[slot] != 0 && items_[slots_[slot] - 1].first != digest) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    slots_.assign(4 * slots_.size(), 0);
    std::uint32_t number = 0;
    for (const auto& item : items_) slots_[slot_for(item.first)] = ++number;
  }

  std::deque<std::pair<Digest, Value>> items_;
  // Each holds an item's number, counted from 1, or 0. There are a power of two of them.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(2);
};

}  // namespace vaultc::checkpoint
