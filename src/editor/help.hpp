#pragma once

// What is said of a function: its `def` and its docstring. The builtins are described in the same
// way, in builtins.star, so they, the standard library and a user's functions all read alike.

#include <string>
#include <string_view>
#include <vector>

#include "editor/outline.hpp"

namespace vaultc::editor {

inline constexpr std::string_view builtins_name = "@builtins.star";

struct ParameterHelp {
  ast::Parameter::Kind kind = ast::Parameter::Kind::ordinary;
  std::string name;
  std::string label;            // such as `decision = "allow"`
  std::size_t label_begin = 0;  // in the signature
  std::string text;

  // The strings that it takes, if its text starts with "One of".
  std::vector<std::string> choices() const;
};

// Its texts are Markdown.
struct Help {
  std::string signature;
  std::string text;
  std::vector<ParameterHelp> parameters;

  // The signature, the text, and a list of the arguments.
  std::string markdown() const;
};

// `function` is one of the outline's. A builtin's argument that has no text of its own has that of
// the first builtin with an argument of that name.
Help help_for(const ast::Function& function, const Outline& outline);

std::string_view builtins_text();
// The page docs/builtins.md.
std::string builtins_reference();

// Starlark on one line, safe to show; and the same as Markdown.
std::string on_one_line(std::string_view code);
std::string code_block(std::string_view code);

}  // namespace vaultc::editor
