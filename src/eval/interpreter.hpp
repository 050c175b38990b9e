#pragma once

// Runs Starlark. It is hermetic: all that a program can reach comes from `define` and `Hooks`.

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ast/ast.hpp"
#include "base/diagnostic.hpp"
#include "eval/call.hpp"
#include "eval/module.hpp"

namespace vaultc::eval {

struct Hooks {
  std::function<void(std::string_view line)> print;
  // The module that `load(name, ...)`, written in `from`, means.
  std::function<const Module&(const Source& from, const std::string& name)> load;
};

class Interpreter {
 public:
  explicit Interpreter(Hooks hooks) : hooks_(std::move(hooks)) {}

  // Adds a builtin to every module. `name` must outlive the interpreter.
  void define(std::string_view name, BuiltinCode code);

  // Of the language's builtins, and of those that were added.
  std::vector<std::string_view> builtin_names() const;
  // The error for a name that neither those nor `module` define.
  Error unknown_name(const Span& use, const Module& module) const;

  // Runs the statements that `next` gives, until it gives none, and freezes the globals.
  // Throws a located Error that holds the call stack.
  const Module& run(const std::function<ast::Block()>& next);
  // The same for a function that takes no arguments.
  void run(const Global& function);

  // For builtins.
  Value call(const Value& function, Arguments arguments, const ast::Expression* syntax = nullptr);
  const Hooks& hooks() const { return hooks_; }
  const Span& current_call() const { return stack_.back().context; }
  // The call in the module being run that led to the current one.
  const Span& outermost_call() const { return stack_[module_base_].context; }

 private:
  friend class Frame;

  struct Activation {
    Span context;
    std::string function;  // empty for a builtin
  };

  Value builtin_named(std::string_view name) const;
  void guarded(const std::function<void()>& work);
  void explain(Diagnostic& diagnostic) const;

  Heap heap_;
  Hooks hooks_;
  std::map<std::string_view, BuiltinCode> defined_;
  std::deque<Module> modules_;
  // Neither is unwound by an error, so `explain` can tell where that happened.
  Span where_;
  std::vector<Activation> stack_;
  std::size_t module_base_ = 0;
};

}  // namespace vaultc::eval
