#include "editor/help.hpp"

#include <map>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::editor {
namespace {

struct Docstring {
  std::string text;
  std::map<std::string, std::string> arguments;
};

// Prose, and then perhaps `Args:` and lines of `name: text`, which may go on below.
Docstring docstring_of(const ast::Function& function) {
  const ast::Statement& first = function.body[0];
  if (first.kind != ast::Statement::Kind::expression ||
      first.operands[0].kind != ast::Expression::Kind::string)
    return {};
  Docstring found;
  // An editor would fetch an image from wherever a stranger's docstring says.
  const std::string whole = replace_all(first.operands[0].text, "![", "!\\[");
  std::string* argument = nullptr;
  bool is_in_arguments = false;
  for (const std::string_view written : split(whole, '\n')) {
    const std::string line = printable(trim(written));
    const std::string name = line.substr(0, line.find(": "));
    if (line == "Args:" || (is_in_arguments && line.empty())) {
      is_in_arguments = !line.empty();
    } else if (is_in_arguments && name != line && is_identifier(name)) {
      argument = &(found.arguments[name] = line.substr(name.size() + 2));
    } else if (is_in_arguments && argument != nullptr) {
      *argument += " " + line;
    } else {
      found.text += line + "\n";
    }
  }
  found.text = std::string(trim(found.text));
  return found;
}

void inherit_arguments(Docstring& own, const ast::Function& function, const Outline& builtins) {
  if (own.arguments.empty()) return;  // Starlark's own name theirs in their one sentence
  std::map<std::string, std::string> above;
  for (const Definition& builtin : builtins.globals()) {
    if (builtin.function == &function) break;
    above.merge(docstring_of(*builtin.function).arguments);
  }
  own.arguments.merge(above);
}

}  // namespace

std::vector<std::string> ParameterHelp::choices() const {
  if (!text.starts_with("One of ")) return {};
  const std::string_view sentence = std::string_view(text).substr(0, text.find(". "));
  const std::vector<std::string_view> parts = split(sentence, '"');
  std::vector<std::string> found;
  for (std::size_t at = 1; at < parts.size(); at += 2) found.emplace_back(parts[at]);
  return found;
}

std::string on_one_line(std::string_view code) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(code, '\n')) lines.emplace_back(trim(line));
  return printable(join(lines, " "));
}

std::string code_block(std::string_view code) {
  return format_text("```python\n{}\n```\n", on_one_line(code));
}

std::string Help::markdown() const {
  std::string arguments;
  for (const ParameterHelp& parameter : parameters) {
    if (!parameter.text.empty())
      arguments += format_text("- `{}`: {}\n", parameter.name, parameter.text);
  }
  return code_block(signature) + (text.empty() ? "" : "\n" + text + "\n") +
         (arguments.empty() ? "" : "\n" + arguments);
}

Help help_for(const ast::Function& function, const Outline& outline) {
  using Role = ast::Parameter::Kind;
  Docstring docstring = docstring_of(function);
  if (outline.source().name() == builtins_name) inherit_arguments(docstring, function, outline);
  Help help{.signature = function.name + "(", .text = docstring.text};
  Role previous = Role::ordinary;
  for (const ast::Parameter& parameter : function.parameters) {
    if (!help.parameters.empty()) help.signature += ", ";
    if (parameter.kind == Role::named_only && previous == Role::ordinary) help.signature += "*, ";
    previous = parameter.kind;
    help.parameters.push_back({.kind = parameter.kind,
                               .name = parameter.name,
                               .label = on_one_line(parameter.span.text()),
                               .label_begin = help.signature.size(),
                               .text = docstring.arguments[parameter.name]});
    help.signature += help.parameters.back().label;
  }
  help.signature += ")";
  return help;
}

std::string_view builtins_text() {
  return
#include "stdlib/builtins.inc"
      ;
}

std::string builtins_reference() {
  const Outline builtins{std::string(builtins_name), std::string(builtins_text())};
  std::string page =
      "# Builtins\n\n"
      "Look up a function that every policy can call. [Rules](rules.md) explains how they work "
      "together.\nThis page is made from `src/editor/builtins.star`, as is the help in "
      "[an editor](editor.md).\n";
  std::uint32_t end = 0;
  for (const Definition& builtin : builtins.globals()) {
    for (const std::string_view line :
         split(Span{&builtins.source(), end, builtin.whole.begin}.text(), '\n')) {
      if (line.starts_with("## ")) page += format_text("\n{}\n", line);
    }
    end = builtin.whole.end;
    // The docs' `python` blocks are files that their examples use.
    page += format_text(
        "\n### `{}`\n\n{}", builtin.name,
        replace_all(help_for(*builtin.function, builtins).markdown(), "```python", "```starlark"));
  }
  return page;
}

}  // namespace vaultc::editor
