#include "access/files.hpp"

#include "base/text.hpp"

namespace vaultc::access {

std::string_view name_of(Access access) {
  constexpr std::string_view names[] = {"read", "write", "execute", "connect"};
  return names[static_cast<int>(access)];
}

std::optional<Access> parse_access(std::string_view name) {
  for (Access access : every_access) {
    if (name_of(access) == name) return access;
  }
  return std::nullopt;
}

std::vector<std::string> AccessSet::names() const {
  std::vector<std::string> out;
  for (Access access : every_access) {
    if (has(access)) out.emplace_back(name_of(access));
  }
  return out;
}

bool PathEntry::restricts(Access wanted) const {
  return decision != Decision::allow &&
         (access.has(wanted) || (wanted != Access::connect && access.has(Access::read)));
}

bool PathEntry::grants(Access wanted) const {
  if (decision == Decision::forbidden) return false;
  const bool implied = wanted == Access::read && decision == Decision::allow &&
                       (access.has(Access::write) || access.has(Access::execute));
  return implied || access.has(wanted);
}

bool lifts(const PathEntry& grant, const PathEntry& protection, PathStyle style) {
  return grant.standing == Standing::trusted && protection.standing == Standing::protection &&
         (grant.pattern == protection.pattern ||
          protection.pattern.covers(grant.pattern.root, style));
}

Files::Files(PathStyle style, Fallback read_fallback)
    : style_(style), read_fallback_(read_fallback) {}

std::string Files::index_key(std::string_view path) const {
  return style_ == PathStyle::windows ? fold_case(path) : std::string(path);
}

void Files::add(PathEntry entry) {
  by_root_.emplace(index_key(entry.pattern.root), entries_.size());
  entries_.push_back(std::move(entry));
}

std::vector<const PathEntry*> Files::covering(std::string_view path) const {
  std::vector<const PathEntry*> found;
  const auto covers = [&](const PathPattern& pattern) { return pattern.covers(path, style_); };
  for (std::string_view root = path;; root = parent_path(root)) {
    for (auto [at, end] = by_root_.equal_range(index_key(root)); at != end; ++at) {
      const PathEntry& entry = entries_[at->second];
      if (covers(entry.pattern) && std::ranges::none_of(entry.unless, covers))
        found.push_back(&entry);
    }
    if (parent_path(root) == root) break;
  }
  std::ranges::sort(found);
  return found;
}

Ruling Files::decide(const std::vector<const PathEntry*>& found, Access access) const {
  Join join;
  std::vector<RuleRef> matched;
  for (const PathEntry* entry : found) {
    if (!entry->access.has(access) && !entry->grants(access)) continue;
    const auto overrides = [&](const PathEntry* grant) {
      return grant->grants(access) && lifts(*grant, *entry, style_);
    };
    if (entry->standing == Standing::protection && std::ranges::any_of(found, overrides)) continue;
    join.add(entry->decision, entry->standing);
    matched.push_back(entry->rule);
  }
  const Fallback closed = Fallback::of(Decision::forbidden);
  const Fallback fallback = access == Access::read      ? read_fallback_
                            : access == Access::execute ? Fallback::of(Decision::allow)
                                                        : closed;
  Ruling ruling = conclude(join, fallback, std::move(matched));
  if (access == Access::read || access == Access::connect) return ruling;
  Ruling reading = decide(found, Access::read);
  const bool explains = reading.decision == ruling.decision && ruling.rules.empty() &&
                        reading.decision != Decision::allow;
  return reading.decision > ruling.decision || explains ? reading : ruling;
}

Ruling Files::decide(std::string_view path, Access access) const {
  return decide(covering(path), access);
}

AccessSet Files::allowed(std::string_view path) const {
  const std::vector<const PathEntry*> found = covering(path);
  AccessSet set;
  for (Access access : every_access) {
    if (decide(found, access).decision == Decision::allow) set.add(access);
  }
  return set;
}

}  // namespace vaultc::access
