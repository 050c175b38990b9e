#include "eval/resolver.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace vaultc::eval {
namespace {

using ast::Binding;
using ast::Expression;
using ast::Statement;
using Shape = ast::Expression::Kind;

struct Local {
  std::uint32_t slot = 0;
  Span unused_assignment;  // cleared by the first use
};

using Names = std::map<std::string, Local, std::less<>>;

struct FunctionScope {
  std::vector<Names> blocks;  // the body, then the comprehensions that are open
  std::uint32_t local_count = 0;
  std::vector<Binding> captures;
  std::map<std::pair<Binding::Scope, std::uint32_t>, std::uint32_t> capture_indices;
  int open_loops = 0;
};

class Resolver {
 public:
  Resolver(Module& module, std::vector<Diagnostic>* faults) : module_(module), faults_(faults) {}

  std::uint32_t top_level(Statement& statement) {
    scopes_.emplace_back();
    visit(statement, true);
    return scopes_[0].local_count;
  }

 private:
  void report(const Span& span, ErrorCode code, std::string message) const {
    if (faults_ == nullptr) throw Error(span, code, std::move(message));
    faults_->push_back({.code = code, .message = std::move(message), .location = locate(span)});
  }

  void declare(const std::string& name, const Span& assignment = {}) {
    FunctionScope& scope = scopes_.back();
    if (scope.blocks.back().emplace(name, Local{scope.local_count, assignment}).second)
      ++scope.local_count;
  }

  void declare_target(const Expression& target) {
    if (target.kind == Shape::name) declare(target.text);
    if (target.kind != Shape::list && target.kind != Shape::tuple) return;
    for (const Expression& part : target.operands) declare_target(part);
  }

  void declare_assigned(const ast::Block& block) {
    using Kind = Statement::Kind;
    for (const Statement& statement : block) {
      if (statement.kind == Kind::assign && statement.operands[0].kind == Shape::name) {
        declare(statement.operands[0].text, statement.operands[0].span);
      } else if (statement.kind == Kind::assign || statement.kind == Kind::update ||
                 statement.kind == Kind::loop) {
        declare_target(statement.operands[0]);
      }
      for (const ast::Block& inner : statement.blocks) declare_assigned(inner);
    }
  }

  std::optional<Binding> find_local(const std::string& name, std::size_t depth, bool is_use) {
    FunctionScope& scope = scopes_[depth];
    for (auto block = scope.blocks.rbegin(); block != scope.blocks.rend(); ++block) {
      spend();
      const auto found = block->find(name);
      if (found == block->end()) continue;
      if (is_use) found->second.unused_assignment = {};
      return Binding{Binding::Scope::local, found->second.slot};
    }
    const std::optional<Binding> outer =
        depth == 0 ? std::nullopt : find_local(name, depth - 1, is_use);
    if (!outer) return std::nullopt;
    const auto [capture, is_new] =
        scope.capture_indices.emplace(std::pair(outer->scope, outer->index), scope.captures.size());
    if (is_new) scope.captures.push_back(*outer);
    return Binding{Binding::Scope::captured, capture->second};
  }

  void bind(Expression& name, bool is_use) {
    if (const auto local = find_local(name.text, scopes_.size() - 1, is_use)) {
      name.binding = *local;
      return;
    }
    name.binding = {Binding::Scope::global, module_.index_of(name.text)};
    Global& global = module_.globals[name.binding.index];
    Span& first = is_use ? global.first_use : global.definition;
    if (first.source == nullptr) first = name.span;
    if (!is_use && global.builtin_use.source != nullptr) {
      throw Error(
          global.builtin_use, ErrorCode::unassigned,
          format_text("`{}` is used here before line {} assigns it", name.text, name.span.line()),
          "give the variable another name");
    }
  }

  void visit_target(Expression& target) {
    if (target.kind == Shape::name) return bind(target, false);
    if (target.kind != Shape::list && target.kind != Shape::tuple) return visit(target);
    for (Expression& part : target.operands) visit_target(part);
  }

  void visit_function(ast::Function& function) {
    for (ast::Parameter& parameter : function.parameters) {
      visit(parameter.annotation);
      visit(parameter.fallback);
    }
    visit(function.result_annotation);
    scopes_.emplace_back().blocks.emplace_back();
    for (const ast::Parameter& parameter : function.parameters) declare(parameter.name);
    declare_assigned(function.body);
    for (Statement& statement : function.body) visit(statement, false);
    for (const auto& [name, local] : scopes_.back().blocks[0]) {
      if (local.unused_assignment.source != nullptr && !name.starts_with('_'))
        module_.unused_locals.push_back(local.unused_assignment);
    }
    function.local_count = scopes_.back().local_count;
    function.captures = std::move(scopes_.back().captures);
    scopes_.pop_back();
  }

  void visit_comprehension(Expression& comprehension) {
    // The first iterable belongs to the enclosing scope.
    Expression& first =
        std::ranges::find(comprehension.operands, Shape::for_clause, &Expression::kind)
            ->operands[1];
    visit(first);
    scopes_.back().blocks.emplace_back();
    for (const Expression& part : comprehension.operands) {
      if (part.kind == Shape::for_clause) declare_target(part.operands[0]);
    }
    for (Expression& part : comprehension.operands) {
      if (part.kind != Shape::for_clause) {
        visit(part);
        continue;
      }
      visit_target(part.operands[0]);
      if (&part.operands[1] != &first) visit(part.operands[1]);
    }
    scopes_.back().blocks.pop_back();
  }

  void refuse_repeated_names(const Expression& call) const {
    std::set<std::string_view> names;
    for (const Expression& argument : call.operands) {
      if (argument.kind == Shape::named && !names.insert(argument.text).second) {
        report(argument.span, ErrorCode::bad_arguments,
               format_text("`{}` is given twice", argument.text));
      }
    }
  }

  void visit(Expression& expression) {
    spend(4);                                          // for having been parsed
    if (scopes_.size() > 1) keep(sizeof(Expression));  // a function keeps its syntax
    if (expression.kind == Shape::name) return bind(expression, true);
    if (expression.operands.empty() && !expression.function) return;
    const Deeper level;
    if (expression.kind == Shape::function) return visit_function(*expression.function);
    if (expression.kind == Shape::list_comprehension ||
        expression.kind == Shape::dict_comprehension)
      return visit_comprehension(expression);
    if (expression.kind == Shape::call) refuse_repeated_names(expression);
    for (Expression& operand : expression.operands) visit(operand);
  }

  void visit(Statement& statement, bool outermost) {
    using Kind = Statement::Kind;
    const Kind kind = statement.kind;
    const auto refuse = [&](const char* message) {
      report(statement.span, ErrorCode::syntax, message);
    };
    if (kind == Kind::load && !outermost) refuse("`load` belongs at the top level");
    if (kind == Kind::leave && scopes_.size() == 1) refuse("`return` belongs in a function");
    if ((kind == Kind::stop || kind == Kind::skip) && scopes_.back().open_loops == 0)
      refuse("this belongs in a loop");
    spend(16);
    if (scopes_.size() > 1) keep(sizeof(Statement));

    const bool assigns = kind == Kind::assign || kind == Kind::update || kind == Kind::loop;
    for (Expression& operand : statement.operands) {
      const bool is_target = kind == Kind::load ? operand.kind == Shape::name
                                                : assigns && &operand == statement.operands.data();
      is_target ? visit_target(operand) : visit(operand);
    }
    scopes_.back().open_loops += kind == Kind::loop ? 1 : 0;
    for (ast::Block& block : statement.blocks) {
      for (Statement& inner : block) visit(inner, false);
    }
    scopes_.back().open_loops -= kind == Kind::loop ? 1 : 0;
  }

  Module& module_;
  std::vector<Diagnostic>* faults_;
  std::vector<FunctionScope> scopes_;
};

}  // namespace

std::uint32_t resolve(ast::Statement& statement, Module& module, std::vector<Diagnostic>* faults) {
  return Resolver(module, faults).top_level(statement);
}

}  // namespace vaultc::eval
