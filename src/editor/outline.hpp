#pragma once

// What a file defines, and where. It is made from as much as parses, and nothing is run.

#include <cstdint>
#include <string>
#include <vector>

#include "ast/ast.hpp"

namespace vaultc::editor {

// It points into its Outline.
struct Definition {
  enum class Kind : std::uint8_t { function, variable, parameter, loaded };

  Kind kind = Kind::variable;
  std::string name;
  Span span;                                // of the name
  Span whole;                               // of the statement or the parameter
  const ast::Function* function = nullptr;  // of a `def`
  std::string module;                       // of a loaded name, and what it is called there
  std::string original;
};

class Outline {
 public:
  Outline(std::string name, std::string text);
  Outline(const Outline&) = delete;

  const Source& source() const { return source_; }
  const ast::Block& statements() const { return statements_; }

  // Each name's first definition, in order.
  std::vector<Definition> globals() const;
  // Those that another file may load.
  std::vector<Definition> exports() const;
  // With the variables of the functions and comprehensions around `offset`, innermost first.
  std::vector<Definition> visible_at(std::uint32_t offset) const;
  bool is_in_call(std::uint32_t offset) const;

 private:
  Source source_;
  ast::Block statements_;
};

// From its first token to its last, with any block.
Span extent_of(const ast::Statement& statement);

inline bool touches(const Span& span, std::uint32_t offset) {
  return span.begin <= offset && offset <= span.end;
}

}  // namespace vaultc::editor
