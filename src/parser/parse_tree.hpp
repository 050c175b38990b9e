#pragma once

#include <cstdint>
#include <vector>

#include "lexer/lexer.hpp"

namespace vaultc::parser {

// A token, or a grammar rule that the nodes after it, up to `next`, belong to.
struct Node {
  lexer::Token token;  // for a rule, its kind is `End` and its range is the whole rule's
  grammar::Rule rule = grammar::Rule::File;
  std::uint32_t next = 0;
};

// In source order, each rule before its parts. Far cheaper than the tree that ANTLR would build.
using ParseTree = std::vector<Node>;

}  // namespace vaultc::parser
