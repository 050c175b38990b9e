#pragma once

// A word between being read and being known: brace expansion and globbing.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/script.hpp"

namespace vaultc::shell {

struct Piece {
  enum class Kind : std::uint8_t {
    plain,  // unquoted text, in which braces and wildcards count
    quoted,
    unknown,  // an expansion that stays within its word
    split,    // one that may become any words
  };

  Kind kind = Kind::plain;
  std::string text;
  std::string variable;  // for `$NAME` and `${NAME}`
};

using Pieces = std::vector<Piece>;

void add_text(Pieces& pieces, Piece::Kind kind, std::string_view text);

// `splits` is false where the shell neither splits nor globs, as in an assignment.
Word assemble(const Pieces& pieces, bool splits);

// `a{b,c}` is two words. A range, or too many words, gives one that may be any.
std::vector<Word> expand_braces(const Pieces& pieces);

// Such as `{1..5}`.
bool is_counting_range(std::string_view written);

}  // namespace vaultc::shell
