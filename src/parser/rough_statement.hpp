#pragma once

// How far a statement reaches in text that may not parse. Where its brackets pair up, they say.
// Where they do not, its indentation is the better witness.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lexer/rough_lexer.hpp"

namespace vaultc::parser {

// A simple statement, or the header of a block.
struct RoughStatement {
  std::vector<lexer::RoughToken> tokens;  // without comments; never empty
  std::size_t indentation = 0;
  bool is_balanced = true;
  std::uint32_t next = 0;  // where the statement after it begins, or the text ends

  std::uint32_t begin() const { return tokens.front().begin; }
  std::uint32_t end() const { return tokens.back().end; }
  // The indices of the brackets that are open before the token `index`, outermost first.
  std::vector<std::size_t> open_brackets(std::size_t index) const;
};

// The first from `from` on, which is where a line or a statement begins.
std::optional<RoughStatement> rough_statement(std::string_view text, std::uint32_t from);

}  // namespace vaultc::parser
