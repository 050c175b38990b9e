#pragma once

#include <span>
#include <string_view>

#include "ast/packed.hpp"

namespace vaultc::load {

struct EmbeddedModule {
  std::string_view name;  // such as "postures.star"
  std::string_view text;
  std::string_view lean_text;  // without comments and examples, on the same lines
};

std::span<const EmbeddedModule> embedded_modules();
// Null if there is none.
const EmbeddedModule* find_embedded(std::string_view name);
// Its lean text, as it was parsed when vaultc was built.
ast::Packed lean_tree(const EmbeddedModule& module);

}  // namespace vaultc::load
