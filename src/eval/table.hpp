#pragma once

#include <cstdint>
#include <vector>

#include "eval/value.hpp"

namespace vaultc::eval {

// A hash table that remembers the order of insertion: a dict, a set or a struct.
class Table final : public Object {
 public:
  struct Entry {
    Value key;  // unset once removed
    Value value;
    std::size_t hash = 0;
  };

  std::size_t size() const { return size_; }
  const Value* find(const Value& key) const;
  // True if the key is new.
  bool put(const Value& key, Value value = Value::none());
  // Gives the value that it had, or an unset one.
  Value remove(const Value& key);
  void clear();

  // The first entry at or after `position`, which moves past it; null at the end.
  const Entry* next(std::size_t& position) const;
  template <typename Visit>
  void each(const Visit& visit) const {
    std::size_t position = 0;
    while (const Entry* entry = next(position)) visit(entry->key, entry->value);
  }

  void each_part(const std::function<void(Value&)>& visit) override;

 private:
  std::size_t slot_of(const Value& key, std::size_t hash) const;
  void rebuild();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // an index into `entries_`, plus one
  std::size_t size_ = 0;
  std::size_t first_live_ = 0;
};

inline Value make_table(Kind kind) { return Value::make<Table>(kind); }

}  // namespace vaultc::eval
