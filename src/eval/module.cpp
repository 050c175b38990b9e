#include "eval/module.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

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

Error Module::missing_export(std::string_view module_name, const ast::Expression& wanted) const {
  std::vector<std::string_view> known;
  for (const Global& other : globals) {
    if (exported(other.name)) known.push_back(other.name);
  }
  return {wanted.span, ErrorCode::unknown_name,
          format_text("{} does not export `{}`", module_name, shorten(wanted.text)),
          wanted.text.starts_with('_') ? "a name that starts with `_` is private"
                                       : suggest(wanted.text, known)};
}

}  // namespace vaultc::eval
