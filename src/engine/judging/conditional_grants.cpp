#include "engine/judging/conditional_grants.hpp"

#include "engine/engine.hpp"
#include "programs/npm.hpp"

namespace vaultc::engine {
namespace {

template <typename Test>
std::set<access::RuleId> conditional_grants(const policy::Policy& policy, const Test& test) {
  std::set<access::RuleId> ids;
  for (const policy::PathRule& rule : policy.paths) {
    if (rule.when && rule.decision == access::Decision::allow && test(rule)) ids.insert(rule.id);
  }
  return ids;
}

// The file is opened only if the grant would let npm open it.
bool changes_nothing_for_npm(const Engine& engine, const policy::Conditions& conditions,
                             const std::string& file) {
  constexpr std::size_t size_limit = std::size_t{1} << 16;
  if (base_name(file) != ".npmrc" ||
      engine.judge_path(file, access::Access::read, conditions).decision != access::Decision::allow)
    return false;
  const std::string text = engine.context().disk->read_up_to(file, size_limit);
  return text.size() < size_limit && programs::is_cosmetic_npmrc(text);
}

}  // namespace

bool names_a_granted_path(const Engine& engine, const policy::Conditions& conditions,
                          std::span<const std::string> paths) {
  if (paths.empty()) return false;
  const std::set<access::RuleId> grants =
      conditional_grants(engine.policy(), [](const policy::PathRule&) { return true; });
  const auto is_grant = [&](const access::PathEntry* entry) {
    return grants.contains(entry->rule->id);
  };
  const compile::ProjectContext& context = engine.context();
  return std::ranges::any_of(paths, [&](const std::string& path) {
    const host::Resolved real = host::resolve(*context.disk, path, context.workspace);
    // Those lead elsewhere for the command than they do for us.
    const auto is_in_proc = [](const std::string& link) { return is_within(link, "/proc"); };
    const bool is_stream = path.starts_with("/dev/std") && parent_path(path) == "/dev";
    if (is_stream) return false;
    return std::ranges::any_of(real.links, is_in_proc) ||
           std::ranges::any_of(engine.file_table(conditions).covering(real.path), is_grant);
  });
}

std::set<access::RuleId> idle_grants(const Engine& engine, const policy::Conditions& conditions) {
  std::set<access::RuleId> idle =
      conditional_grants(engine.policy(), [](const policy::PathRule& rule) {
        return rule.call.source->is_embedded() &&
               rule.access == access::AccessSet{access::Access::read};
      });
  if (idle.empty()) return idle;
  // A copy, since asking for another table may drop this one.
  const std::vector<access::PathEntry> entries = engine.file_table(conditions).entries();
  for (const access::PathEntry& entry : entries) {
    if (!idle.contains(entry.rule->id)) continue;
    const std::string& path = entry.pattern.root;
    const FileKind kind = host::resolve(*engine.context().disk, path).kind;
    const bool can_do_without =
        kind == FileKind::file &&
        (engine.judge_path(path, access::Access::read).decision == access::Decision::allow ||
         changes_nothing_for_npm(engine, conditions, path));
    if (entry.pattern.is_glob() || (kind != FileKind::missing && !can_do_without))
      idle.erase(entry.rule->id);
  }
  return idle;
}

}  // namespace vaultc::engine
