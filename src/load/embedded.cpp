#include "load/embedded.hpp"

#include <algorithm>

namespace vaultc::load {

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

}  // namespace vaultc::load
