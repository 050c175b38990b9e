#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ast/ast.hpp"
#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "eval/value.hpp"

namespace vaultc::eval {

struct Global {
  std::string name;
  Value value;
  Value builtin;     // what the name means unless the file binds it
  Span first_use;    // with no source if it is never used
  Span definition;   // likewise
  Span builtin_use;  // where it was first read as the builtin
  bool loaded = false;
};

// A file's global variables.
class Module {
 public:
  // Adds the name if it is new.
  std::uint32_t index_of(std::string_view name);
  // What another file may load under this name; unset if there is nothing.
  Value exported(std::string_view name) const;
  // The error for a `load` of this module, as `module_name`, that wants what it does not export.
  Error missing_export(std::string_view module_name, const ast::Expression& wanted) const;

  std::deque<Global> globals;
  std::vector<Span> unused_locals;

 private:
  std::map<std::string_view, std::uint32_t> indices_;
};

}  // namespace vaultc::eval
