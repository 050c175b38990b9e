#include "plan/protections.hpp"

#include "base/git_names.hpp"
#include "base/text.hpp"

namespace vaultc::plan {
namespace {

// The pattern also covers all that is in a folder of its last name, which may be a submodule.
bool would_control_git(const access::PathEntry& entry, std::string_view path, FileKind kind) {
  if (kind == FileKind::folder) return false;
  const std::string& name = entry.pattern.globs.back();
  const bool is_hook =
      base_name(parent_path(path)) == "hooks" && is_listed(git_hook_names, base_name(path));
  return base_name(path) == name || (name == "hooks" && is_hook);
}

}  // namespace

access::RuleRef protection_against(const Plan& plan, std::string_view path, FileKind kind) {
  for (const Watch& watch : plan.watches) {
    if (watch.response == Watch::Response::report) {
      if (is_within(path, watch.path)) return nullptr;
    } else if (kind == FileKind::link && is_within(watch.path, path)) {
      return watch.rule;  // the link would lead the protected name elsewhere
    }
  }
  const access::Ruling ruling = plan.files.decide(path, access::Access::write);
  if (ruling.decision == access::Decision::allow) return nullptr;
  for (const access::PathEntry* entry : plan.files.covering(path)) {
    const bool protects =
        entry->standing == access::Standing::protection && contains(ruling.rules, entry->rule);
    if (protects && (!entry->is_for_later_submodules || would_control_git(*entry, path, kind)))
      return entry->rule;
  }
  return nullptr;
}

bool guards_submodule_file(const Plan& plan, std::string_view path) {
  return std::ranges::none_of(plan.files.covering(path), [&](const access::PathEntry* entry) {
    const access::PathPattern& pattern = entry->pattern;
    const bool names_it =
        pattern.is_glob() ? pattern.globs.back() == base_name(path) : pattern.root == path;
    return names_it && entry->standing == access::Standing::trusted &&
           entry->decision == access::Decision::allow && entry->grants(access::Access::write);
  });
}

}  // namespace vaultc::plan
