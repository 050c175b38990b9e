#pragma once

#include <string>

#include "lexer/lexer.hpp"

namespace vaultc::lexer {

// The value of a `String`, `Bytes` or `FormatText` token. Throws for a bad escape.
std::string string_value(const Source& source, const Token& token);

}  // namespace vaultc::lexer
