#pragma once

// Syntax trees as constant tables, so that the standard library is parsed when vaultc is built.
// Only a build's own tables are ever unpacked: this is not a stored format.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ast/ast.hpp"

namespace vaultc::ast {

using PackedNumber = std::uint16_t;

// The fields of each node in turn, with their strings set apart in the same order.
struct Packed {
  std::span<const PackedNumber> numbers;
  std::string_view text;
};

class Packer {
 public:
  // Of statements that have not been resolved. Throws for a source of 64 KiB or more.
  void add(const Block& block);
  Packed packed() const { return {.numbers = numbers_, .text = text_}; }

 private:
  void add(const Statement& statement);
  void add(const Expression& expression);
  void add(const Function& function);
  void add(const Parameter& parameter);
  void add(const Span& span);
  void add(const std::string& text);
  void add_number(std::size_t number);
  template <typename Item>
  void add_each(const std::vector<Item>& items);

  std::vector<PackedNumber> numbers_;
  std::string text_;
};

class Unpacker {
 public:
  // `source` has the text that was parsed.
  Unpacker(Packed packed, const Source& source) : rest_(packed), source_(source) {}

  // The blocks that were added, in order; then empty ones.
  Block next();

 private:
  void read(Block& block);
  void read(Statement& statement);
  void read(Expression& expression);
  void read(Function& function);
  void read(Parameter& parameter);
  void read(Span& span);
  void read(std::string& text);
  PackedNumber read_number();
  template <typename Item>
  void read_each(std::vector<Item>& items);

  Packed rest_;
  const Source& source_;
};

}  // namespace vaultc::ast
