#pragma once

// A command's arguments as its program would understand them: subcommands, options and operands.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "programs/program.hpp"
#include "shell/script.hpp"

namespace vaultc::programs {

using shell::Word;
using Words = std::span<const Word>;

struct Flag {
  std::string name;  // the same for every alias; empty for a word that is not known
  const Word* word = nullptr;
  // Null if it has none. For an unknown option, the word that may be its value.
  std::shared_ptr<const Word> value;
  std::size_t level = 0;  // how many subcommands come before it
  bool is_known = false;
  bool needs_value = false;  // it takes one, and has none attached
  bool is_global = false;
  bool may_lack_value = false;  // it seems to take one, but the program may disagree
};

struct Operand {
  const Word* word = nullptr;
  const Program* parent = nullptr;  // set where this stands in a subcommand's place
  bool is_separator = false;        // the `--` that ends the options
};

struct Reading {
  std::vector<const Program*> path;  // the program, then its known subcommands; empty if unknown
  std::vector<Flag> flags;           // and every unknown word that may be an option
  std::vector<Operand> operands;
  bool may_be_anything = false;
  // It takes what looks like an option for an unknown option's value, or a value for an option.
  bool is_far_fetched = false;

  const Program* innermost() const { return path.empty() ? nullptr : path.back(); }
  // The first flag that is one of `names`.
  const Flag* find(std::string_view names) const;
  // The operands that are not subcommands or the separator.
  std::vector<const Word*> plain_operands() const;
};

// Several where an unknown option may or may not take a value. They point into `words`.
std::vector<Reading> read(Words words, const Program* program);

bool looks_like_option(std::string_view text);
// Whether an option's value may name a setting that begins with one of `starts`, in any case.
bool may_set(const Word& value, std::string_view starts);
// The flags in one word, such as `-rf` or `--depth=1`, after `level` subcommands.
std::vector<Flag> flags_in(const Word& word, const Reading& reading, std::size_t level);

}  // namespace vaultc::programs
