#include "eval/table.hpp"

#include "eval/compare.hpp"

namespace vaultc::eval {

std::size_t Table::slot_of(const Value& key, std::size_t hash) const {
  for (std::size_t slot = hash;; ++slot) {
    spend();
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0) return slot;
    const Entry& entry = entries_[slots_[slot] - 1];
    if (entry.hash == hash && entry.key && equal(entry.key, key)) return slot;
  }
}

const Value* Table::find(const Value& key) const {
  const std::size_t hash = hash_of(key);
  const std::uint32_t index = size_ == 0 ? 0 : slots_[slot_of(key, hash)];
  return index == 0 ? nullptr : &entries_[index - 1].value;
}

void Table::rebuild() {
  const std::size_t slot_count = std::bit_ceil(size_ * 3 + 4);
  weigh(slot_count * (sizeof(std::uint32_t) + sizeof(Entry) / 2));
  spend(entries_.size());
  std::erase_if(entries_, [](const Entry& entry) { return !entry.key; });
  entries_.reserve(slot_count / 2);
  first_live_ = 0;
  slots_.assign(slot_count, 0);
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    std::size_t slot = entries_[index].hash;
    while (slots_[slot & (slot_count - 1)] != 0) ++slot;
    slots_[slot & (slot_count - 1)] = index + 1;
  }
}

bool Table::put(const Value& key, Value value) {
  const std::size_t hash = hash_of(key);
  if (entries_.size() * 2 >= slots_.size()) rebuild();
  std::uint32_t& index = slots_[slot_of(key, hash)];
  if (index != 0) {
    entries_[index - 1].value = std::move(value);
    return false;
  }
  entries_.push_back({key, std::move(value), hash});
  index = static_cast<std::uint32_t>(entries_.size());
  ++size_;
  return true;
}

Value Table::remove(const Value& key) {
  const std::size_t hash = hash_of(key);
  const std::uint32_t index = size_ == 0 ? 0 : slots_[slot_of(key, hash)];
  if (index == 0) return {};
  Entry removed = std::move(entries_[index - 1]);
  --size_;
  while (first_live_ < entries_.size() && !entries_[first_live_].key) ++first_live_;
  return removed.value;
}

void Table::clear() {
  entries_ = std::vector<Entry>();
  slots_ = std::vector<std::uint32_t>();
  size_ = first_live_ = 0;
  weigh(0);
}

const Table::Entry* Table::next(std::size_t& position) const {
  for (position = std::max(position, first_live_); position < entries_.size();) {
    spend();
    const Entry& entry = entries_[position++];
    if (entry.key) return &entry;
  }
  return nullptr;
}

void Table::each_part(const std::function<void(Value&)>& visit) {
  for (Entry& entry : entries_) {
    visit(entry.key);
    visit(entry.value);
  }
}

}  // namespace vaultc::eval
