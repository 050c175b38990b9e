#pragma once

#include "base/diagnostic.hpp"
#include "lexer/lexer.hpp"

namespace vaultc::parser {

// What the parser knew when it could not go on.
struct Impasse {
  lexer::Token previous;
  lexer::Token found;
  lexer::Kind expected = lexer::Kind::End;  // `End` where several tokens would do
};

// Names the likeliest cause.
Error syntax_error(const Source& source, const Impasse& impasse);

}  // namespace vaultc::parser
