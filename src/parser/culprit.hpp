#pragma once

// Guesses at what caused a syntax error, and at how much of the text it spoils. Indices are of a
// statement's tokens.

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "parser/rough_statement.hpp"

namespace vaultc::parser {

struct Culprit {
  std::optional<RoughStatement> before;     // in the same top-level statement
  std::optional<RoughStatement> statement;  // unset at the end of the text

  // Whether the error is that no block follows the header `before`.
  bool lacks_block(std::uint32_t error) const;
};

// The statement, from `from` on, that holds the offset `error`, or an earlier one that is not
// closed.
Culprit find_culprit(std::string_view text, std::uint32_t from, std::uint32_t error);

// Null if it has none.
const lexer::RoughToken* open_string_in(const RoughStatement& statement);
// If its brackets or quotes are not, the parser may have taken the lines below for more of it.
bool is_closed(const RoughStatement& statement);

// Whether a comma is what is missing before `index`, and not a quote or an argument's `=`.
bool is_comma_likely(const RoughStatement& statement, std::size_t opener, std::size_t index);
// From and to, the item of a list that holds `index`, with its comma.
std::pair<std::size_t, std::size_t> item_around(const RoughStatement& statement, std::size_t opener,
                                                std::size_t index);
// Where indented lines end in a bracket that closes nothing, they are the rest of a list whose
// opening bracket is missing, or was closed too soon. Gives their end.
std::optional<std::uint32_t> end_of_stray_items(std::string_view text, const Culprit& culprit);

}  // namespace vaultc::parser
