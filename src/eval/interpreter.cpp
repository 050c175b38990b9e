#include "eval/interpreter.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/annotations.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/frame.hpp"
#include "eval/resolver.hpp"

namespace vaultc::eval {

void Interpreter::define(std::string_view name, BuiltinCode code) {
  defined_[name] = std::move(code);
}

Value Interpreter::builtin_named(std::string_view name) const {
  const auto found = defined_.find(name);
  return found == defined_.end() ? universal(name) : make_builtin(found->first, found->second);
}

std::vector<std::string_view> Interpreter::builtin_names() const {
  std::vector<std::string_view> names = universal_names();
  for (const auto& [name, code] : defined_) names.push_back(name);
  return names;
}

Error Interpreter::unknown_name(const Span& use, const Module& module) const {
  std::vector<std::string_view> known = builtin_names();
  for (const Global& global : module.globals) {
    if (global.definition.source != nullptr) known.push_back(global.name);
  }
  const std::string nearest = suggest(use.text(), known);
  return {use, ErrorCode::unknown_name, format_text("`{}` is not defined", shorten(use.text())),
          !nearest.empty() ? nearest
          : use.source->text().substr(use.end).starts_with('(')
              ? "define it, or load() it from its module"
              : "if it is meant as text, put it in quotes"};
}

void Interpreter::explain(Diagnostic& diagnostic) const {
  constexpr std::size_t notes_shown = 8;
  if (diagnostic.location.file.empty()) diagnostic.location = locate(where_);
  for (std::size_t at = stack_.size(); at-- > module_base_;) {
    if (stack_[at].function.empty()) continue;
    if (diagnostic.notes.size() < notes_shown || at == module_base_) {
      diagnostic.notes.push_back(
          {locate(stack_[at].context), format_text("in this call of {}()", stack_[at].function)});
    }
  }
}

void Interpreter::guarded(const std::function<void()>& work) {
  const Heap::Use use(heap_);
  const std::size_t outer_base = std::exchange(module_base_, stack_.size());
  const Span outer_place = where_;
  const auto restore = [&] {
    stack_.resize(std::exchange(module_base_, outer_base));
    where_ = outer_place;
  };
  try {
    work();
  } catch (Error& error) {
    explain(error.diagnostic());
    restore();
    if (where_.source != nullptr && error.diagnostic().notes.size() < 12)
      error.diagnostic().notes.push_back({locate(where_), "loaded here"});
    throw;
  }
  restore();
}

const Module& Interpreter::run(const std::function<ast::Block()>& next) {
  Module& module = modules_.emplace_back();
  guarded([&] {
    std::size_t known = 0;
    for (ast::Block block = next(); !block.empty(); block = next()) {
      for (ast::Statement& statement : block) {
        where_ = statement.span;
        std::vector<Value> locals(resolve(statement, module));
        for (; known < module.globals.size(); ++known)
          module.globals[known].builtin = builtin_named(module.globals[known].name);
        Frame(*this, module, std::move(locals)).execute(statement);
      }
    }
    for (const Global& global : module.globals) {
      if (!global.builtin && global.definition.source == nullptr)
        throw unknown_name(global.first_use, module);
      freeze(global.value);
    }
  });
  return module;
}

void Interpreter::run(const Global& function) {
  guarded([&] {
    where_ = function.definition;
    call(function.value, {});
  });
}

Value Interpreter::call(const Value& function, Arguments arguments, const ast::Expression* syntax) {
  const Deeper level;
  if (syntax != nullptr) where_ = syntax->span;
  if (stack_.size() >= call_depth_limit)
    throw Error(ErrorCode::limit, format_text("calls nest more than {} deep", call_depth_limit),
                "use a loop instead of recursion");
  Value result;
  if (function.is(Kind::builtin)) {
    const auto& builtin = function.as<Builtin>();
    stack_.push_back({where_});
    Call made{*this, builtin.name, builtin.receiver, arguments, syntax};
    result = builtin.code(made);
  } else if (function.is(Kind::function)) {
    const auto& closure = function.as<Closure>();
    std::vector<Value> locals = bind_parameters(closure, std::move(arguments));
    check_parameters(closure, locals);
    stack_.push_back({where_, shorten(closure.code->name, 60)});
    result =
        Frame(*this, *closure.module, std::move(locals), closure.cells).run(closure.code->body);
    if (closure.annotations.back())
      check_annotation(closure.annotations.back(), result, "the result");
  } else {
    throw Error(ErrorCode::bad_type, format_text("a {} cannot be called", type_name(function)));
  }
  where_ = stack_.back().context;
  stack_.pop_back();
  return result;
}

}  // namespace vaultc::eval
