#pragma once

// Every syntax error of a file, and a tree of the rest, for `lint` and the editor. That tree is a
// guess, and is never run.

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "ast/ast.hpp"
#include "base/diagnostic.hpp"

namespace vaultc::parser {

inline constexpr std::size_t error_limit = 500;  // for one file

struct Recovery {
  std::vector<Diagnostic> errors;  // in order of place
  bool reached_end = true;         // if not, the last error says why

  // What a later pass needs, so as not to report the same mistakes again.
  bool kept_blocks = true;   // each statement is in its own block
  std::vector<Span> unsure;  // where a name may have been misread, or moved out of its scope
  std::set<std::string, std::less<>> maybe_bound;  // by what had to be left out
};

// `visit` gets each top-level statement, with its spans in `source`.
Recovery parse_with_recovery(const Source& source, const std::function<void(ast::Block)>& visit);

}  // namespace vaultc::parser
