#include "eval/module.hpp"

namespace vaultc::eval {

std::uint32_t Module::index_of(std::string_view name) {
  if (const auto found = indices_.find(name); found != indices_.end()) return found->second;
  keep(sizeof(Global) * 2);
  globals.push_back({.name = std::string(name)});
  return indices_[globals.back().name] = static_cast<std::uint32_t>(globals.size() - 1);
}

Value Module::exported(std::string_view name) const {
  const auto found = indices_.find(name);
  if (found == indices_.end() || name.starts_with('_') || globals[found->second].loaded) return {};
  return globals[found->second].value;
}

}  // namespace vaultc::eval
