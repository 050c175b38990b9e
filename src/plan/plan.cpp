#include "plan/plan.hpp"

#include <unordered_map>

namespace vaultc::plan {

std::string_view name_of(Platform platform) {
  constexpr std::string_view names[] = {"linux", "macos", "windows"};
  return names[static_cast<int>(platform)];
}

PathStyle style_of(Platform platform) {
  return platform == Platform::windows ? PathStyle::windows : PathStyle::posix;
}

const Place* Plan::place_of(std::string_view path) const {
  if (platform == Platform::windows) {
    const Place* nearest = nullptr;
    for (const Place& place : places) {
      if (is_within(path, place.path, PathStyle::windows) &&
          (nearest == nullptr || place.path.size() > nearest->path.size()))
        nearest = &place;
    }
    return nearest;
  }
  for (;; path = parent_path(path)) {
    if (const Place* place = place_at(path)) return place;
    if (parent_path(path) == path) return nullptr;
  }
}

const Place* Plan::place_at(std::string_view path) const {
  if (platform == Platform::windows) {
    const Place* nearest = place_of(path);
    return nearest != nullptr && nearest->path == path ? nearest : nullptr;
  }
  const auto found = std::ranges::lower_bound(places, path, {}, &Place::path);
  return found != places.end() && found->path == path ? &*found : nullptr;
}

const Place* Plan::parent_of(const Place& place) const {
  return parent_path(place.path) == place.path ? nullptr : place_of(parent_path(place.path));
}

bool is_private(const Plan& plan, std::string_view path) {
  if (plan.platform != Platform::gnu_linux || !is_within(path, plan.temporary_folder)) return false;
  // Being readable is not enough: a grant must name something in that folder.
  const auto shows_host = [&](const access::PathEntry& entry) {
    const std::string& root = entry.pattern.root;
    const bool is_own_grant = entry.standing == access::Standing::base &&
                              root == plan.temporary_folder && root != plan.workspace;
    return !is_own_grant && is_within(root, plan.temporary_folder);
  };
  // A grant's `unless` takes rights away, but leaves the file the host's.
  for (; is_within(path, plan.temporary_folder); path = parent_path(path)) {
    if (is_opened_in_each_version(plan.files.covering(path), shows_host)) return false;
    if (path == plan.temporary_folder) break;
  }
  return true;
}

std::vector<PlannedRule> rules_of(const Plan& plan) {
  std::vector<PlannedRule> rules;
  std::unordered_map<const access::RuleInfo*, std::size_t> indices;
  indices.reserve(plan.files.entries().size());
  for (const access::PathEntry& entry : plan.files.entries()) {
    const auto [found, is_new] = indices.try_emplace(entry.rule.get(), rules.size());
    if (is_new) rules.push_back({entry.rule});
    rules[found->second].paths.push_back(&entry);
  }
  for (const access::RuleRef& rule : {plan.read_only_rule, plan.read_inside_rule}) {
    if (rule) rules.push_back({rule});
  }
  for (const access::HostEntry& entry : plan.hosts.entries)
    rules.push_back({.rule = entry.rule, .kind = RuleKind::host, .host = &entry});
  for (const access::RuleRef& rule : plan.hosts.catch_alls) rules.push_back({rule, RuleKind::host});
  for (const access::RequestEntry& entry : plan.hosts.requests)
    rules.push_back({entry.rule, RuleKind::request});
  for (const access::CredentialEntry& entry : plan.hosts.credentials)
    rules.push_back({entry.rule, RuleKind::credential});
  for (const access::VariableEntry& entry : plan.variables.entries)
    rules.push_back({entry.rule, RuleKind::variable});
  for (const access::SyscallEntry& entry : plan.syscalls.entries)
    rules.push_back({entry.rule, RuleKind::syscall});
  if (plan.syscalls.unlisted_rule)
    rules.push_back({plan.syscalls.unlisted_rule, RuleKind::syscall});
  for (const access::LimitEntry& entry : plan.limits.entries)
    rules.push_back({.rule = entry.rule, .kind = RuleKind::limit, .amounts = &entry.amounts});
  return rules;
}

}  // namespace vaultc::plan
