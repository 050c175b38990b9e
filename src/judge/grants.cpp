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

Grants::Paths need_for(const policy::PathRule& rule, const std::set<access::RuleId>& idle,
                       const ScratchFolders& folders) {
  if (idle.contains(rule.id) || is_inside_scratch(rule, folders)) return Grants::Paths::dispensable;
  const bool is_settings =
      rule.call.source->is_embedded() && rule.access == access::AccessSet{access::Access::read};
  return is_settings ? Grants::Paths::settings : Grants::Paths::needed;
}

bool is_grant(const policy::Rule& rule) {
  return rule.decision == access::Decision::allow && access::is_written(rule.standing) &&
         rule.standing != access::Standing::raise_only;
}

}  // namespace

std::vector<Grants> grants_of(const policy::Policy& policy, const std::set<access::RuleId>& idle) {
  std::vector<Grants> all(policy.conditions.size());
  const auto note_hosts = [&](const auto& rules) {
    for (const auto& rule : rules) {
      if (!rule.when) continue;
      all[*rule.when].hosts |= is_grant(rule);
      all[*rule.when].host_prompts |= rule.decision == access::Decision::prompt;
    }
  };
  note_hosts(policy.hosts);
  note_hosts(policy.requests);
  note_hosts(policy.credentials);
  for (const policy::VariableRule& rule : policy.variables) {
    if (rule.when && is_grant(rule)) all[*rule.when].variables.emplace_back(rule.name);
  }
  const ScratchFolders folders = scratch_folders(policy);
  for (const policy::PathRule& rule : policy.paths) {
    if (!rule.when || !is_grant(rule)) continue;
    Grants::Paths& paths = all[*rule.when].paths;
    paths = std::max(paths, need_for(rule, idle, folders));
  }
  return all;
}

}  // namespace vaultc::judge
