#include "editor/outline.hpp"

#include <set>

#include "ast/walk.hpp"
#include "lexer/rough_lexer.hpp"
#include "parser/recovery.hpp"

namespace vaultc::editor {
namespace {

using Form = ast::Statement::Kind;
using Shape = ast::Expression::Kind;

// The tree has a `def` as an assignment, whose value has the span of the name.
const ast::Function* defined_function(const ast::Statement& statement) {
  if (statement.kind != Form::assign) return nullptr;
  const ast::Expression& value = statement.operands[1];
  return value.span == statement.operands[0].span ? value.function.get() : nullptr;
}

void add_targets(std::vector<Definition>& found, const ast::Expression& target, const Span& whole) {
  if (target.kind == Shape::name)
    found.push_back({.name = target.text, .span = target.span, .whole = whole});
  if (target.kind != Shape::list && target.kind != Shape::tuple) return;
  for (const ast::Expression& part : target.operands) add_targets(found, part, whole);
}

void add_loaded(std::vector<Definition>& found, const ast::Statement& load) {
  for (std::size_t at = 1; at < load.operands.size(); at += 2) {
    found.push_back({.kind = Definition::Kind::loaded,
                     .name = load.operands[at].text,
                     .span = load.operands[at].span,
                     .whole = load.span,
                     .module = load.operands[0].text,
                     .original = load.operands[at + 1].text});
  }
}

void add_assigned(std::vector<Definition>& found, const ast::Block& block) {
  for (const ast::Statement& statement : block) {
    if (statement.kind == Form::load) add_loaded(found, statement);
    if (statement.kind == Form::assign || statement.kind == Form::loop)
      add_targets(found, statement.operands[0], extent_of(statement));
    if (const ast::Function* function = defined_function(statement)) {
      found.back().kind = Definition::Kind::function;
      found.back().function = function;
    }
    for (const ast::Block& inner : statement.blocks) add_assigned(found, inner);
  }
}

std::vector<Definition> locals_of(const ast::Function& function) {
  std::vector<Definition> found;
  for (const ast::Parameter& parameter : function.parameters) {
    const auto stars = static_cast<std::uint32_t>(parameter.span.text().find(parameter.name));
    Span name = parameter.span;
    name.begin += stars;
    name.end = name.begin + static_cast<std::uint32_t>(parameter.name.size());
    found.push_back({.kind = Definition::Kind::parameter,
                     .name = parameter.name,
                     .span = name,
                     .whole = parameter.span});
  }
  add_assigned(found, function.body);
  return found;
}

// A line that is being added at the end of a body is not in the tree yet.
bool is_in_body(const Span& definition, std::uint32_t offset) {
  if (offset <= definition.end) return offset >= definition.begin;
  const std::string_view text = definition.source->text();
  const std::size_t outer = lexer::indentation_width(text, definition.begin);
  lexer::RoughLexer tokens(text.substr(0, offset), definition.end);
  while (const std::optional<lexer::RoughToken> token = tokens.next()) {
    if (token->starts_line && token->kind != lexer::RoughToken::Kind::comment &&
        token->begin > definition.end && lexer::indentation_width(text, token->begin) <= outer)
      return false;
  }
  return lexer::indentation_width(text, offset) > outer;
}

std::vector<Definition> first_of_each_name(std::vector<Definition> definitions) {
  std::set<std::string> seen;
  std::erase_if(definitions,
                [&](const Definition& definition) { return !seen.insert(definition.name).second; });
  return definitions;
}

}  // namespace

Span extent_of(const ast::Statement& statement) {
  Span extent = statement.span;
  if (const ast::Function* function = defined_function(statement)) {
    const std::string_view before = std::string_view(extent.source->text()).substr(0, extent.begin);
    extent.begin = static_cast<std::uint32_t>(before.rfind("def"));
    extent.end = extent_of(function->body.back()).end;
  } else if (!statement.blocks.empty()) {
    extent.end = extent_of(statement.blocks.back().back()).end;
  }
  return extent;
}

Outline::Outline(std::string name, std::string text) : source_(std::move(name), std::move(text)) {
  parser::parse_with_recovery(source_, [&](ast::Block block) {
    std::ranges::move(block, std::back_inserter(statements_));
  });
}

std::vector<Definition> Outline::globals() const {
  std::vector<Definition> found;
  add_assigned(found, statements_);
  return first_of_each_name(std::move(found));
}

std::vector<Definition> Outline::exports() const {
  std::vector<Definition> found = globals();
  std::erase_if(found, [](const Definition& global) {
    return global.kind == Definition::Kind::loaded || global.name.starts_with('_');
  });
  return found;
}

std::vector<Definition> Outline::visible_at(std::uint32_t offset) const {
  std::vector<Definition> found = globals();
  const auto enter = [&](const std::vector<Definition>& scope) {
    found.insert(found.begin(), scope.begin(), scope.end());
  };
  ast::walk(statements_, [&](const auto& node) {
    if constexpr (ast::is_a<decltype(node), ast::Statement>) {
      const ast::Function* function = defined_function(node);
      if (function != nullptr && offset > node.span.end && is_in_body(extent_of(node), offset))
        enter(locals_of(*function));
    } else if constexpr (ast::is_a<decltype(node), ast::Expression>) {
      if (!touches(node.span, offset)) return;
      if (node.function && node.function->name == "lambda") enter(locals_of(*node.function));
      std::vector<Definition> targets;
      for (const ast::Expression& part : node.operands) {
        if (part.kind == Shape::for_clause) add_targets(targets, part.operands[0], node.span);
      }
      enter(targets);
    }
  });
  return first_of_each_name(std::move(found));
}

bool Outline::is_in_call(std::uint32_t offset) const {
  bool found = false;
  ast::walk_each<ast::Expression>(statements_, [&](const ast::Expression& expression) {
    found |= expression.kind == Shape::call && touches(expression.span, offset);
  });
  return found;
}

}  // namespace vaultc::editor
