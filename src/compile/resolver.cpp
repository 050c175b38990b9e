#include "compile/resolver.hpp"

namespace vaultc::compile {

Resolver::Resolver(const ProjectContext& context) : context_(context) {
  if (context.platform == plan::Platform::windows) return;
  for (const std::string& real : {std::string("/"), context.home, context.workspace})
    known_[real] = {.path = real, .kind = FileKind::folder};
}

const host::Resolved& Resolver::resolve(const std::string& path) {
  if (const auto found = known_.find(path); found != known_.end()) return found->second;
  return known_.emplace(path, look_at(path)).first->second;
}

host::Resolved Resolver::look_at(const std::string& path) {
  constexpr std::size_t longest_path = 4096;  // bounds the recursion
  if (context_.platform == plan::Platform::windows) return {.path = path};
  if (path.size() > longest_path || !is_absolute(path)) return host::resolve(*context_.disk, path);

  const host::Resolved& parent = resolve(std::string(parent_path(path)));
  host::Resolved found{.path = child_path(parent.path, base_name(path)), .links = parent.links};
  if (parent.kind == FileKind::folder) found.kind = context_.disk->status(found.path).kind;
  return found.kind == FileKind::link ? host::resolve(*context_.disk, path) : found;
}

}  // namespace vaultc::compile
