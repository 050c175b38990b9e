#include "load/embedded.hpp"

#include <algorithm>

namespace vaultc::load {
namespace {

#include "stdlib/trees.inc"

}  // namespace

std::span<const EmbeddedModule> embedded_modules() {
  static constexpr EmbeddedModule modules[] = {
#include "stdlib/modules.inc"
  };
  return modules;
}

const EmbeddedModule* find_embedded(std::string_view name) {
  const auto found = std::ranges::find(embedded_modules(), name, &EmbeddedModule::name);
  return found == embedded_modules().end() ? nullptr : &*found;
}

ast::Packed lean_tree(const EmbeddedModule& module) {
  return tree_table[&module - embedded_modules().data()];
}

}  // namespace vaultc::load
