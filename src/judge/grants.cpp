#include "judge/grants.hpp"

#include <set>

#include "base/text.hpp"

namespace vaultc::judge {
namespace {

using ScratchFolders = std::set<std::string_view>;

// As written. Only those that every command has, whole, in both versions.
ScratchFolders scratch_folders(const policy::Policy& policy) {
  ScratchFolders folders;
  for (const policy::PathRule& rule : policy.paths) {
    if (!rule.is_scratch || rule.when || !rule.unless.empty() ||
        rule.standing != access::Standing::trusted)
      continue;
    std::string_view folder = rule.path;
    if (folder.ends_with('/')) folder.remove_suffix(1);
    folders.insert(folder);
  }
  return folders;
}

// By the text alone. A wrong yes only withholds a grant, and a wrong no only asks.
bool is_inside_scratch(const policy::PathRule& rule, const ScratchFolders& folders) {
  if (rule.access.has(access::Access::connect) || has_text(rule.path, "..")) return false;
  for (std::string_view path = rule.path; !folders.contains(path);) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return false;
    path = path.substr(0, slash);
  }
  return true;
}

}  // namespace

Grants grants_when(const policy::Policy& policy, std::size_t condition) {
  const auto grants = [&](const auto& rule) {
    return rule.when == condition && rule.decision == access::Decision::allow &&
           access::is_written(rule.standing) && rule.standing != access::Standing::raise_only;
  };
  if (std::ranges::any_of(policy.hosts, grants) || std::ranges::any_of(policy.variables, grants))
    return Grants::more;
  if (std::ranges::none_of(policy.paths, grants)) return Grants::nothing;
  const ScratchFolders folders = scratch_folders(policy);
  const bool reaches_further = std::ranges::any_of(policy.paths, [&](const policy::PathRule& rule) {
    return grants(rule) && !is_inside_scratch(rule, folders);
  });
  return reaches_further ? Grants::more : Grants::only_inside_scratch;
}

}  // namespace vaultc::judge
