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
         (grant.pattern == protection.pattern || grant.pattern == protection.named_as ||
          protection.pattern.covers(grant.pattern.root, style));
}

bool is_opened_in_each_version(const std::vector<const PathEntry*>& entries,
                               const std::function<bool(const PathEntry&)>& test) {
  Join join;
  for (const PathEntry* entry : entries) {
    if (entry->decision == Decision::allow && test(*entry))
      join.add(entry->decision, entry->standing);
  }
  return join.result(Fallback::of(Decision::forbidden)) == Decision::allow;
}

Files::Files(PathStyle style, Fallback read_fallback)
    : style_(style), read_fallback_(read_fallback) {}

std::string Files::index_key(std::string_view path) const {
  return style_ == PathStyle::windows ? fold_case(path) : std::string(path);
}

void Files::index(const PathPattern& pattern, Use use) {
  Root& root = roots_[index_key(pattern.root)];
  if (pattern.is_glob()) {
    std::vector<std::string> globs;
    globs.reserve(pattern.globs.size());
    for (const std::string& glob : pattern.globs) globs.push_back(index_key(glob));
    if (!root.globs) root.globs.emplace();
    root.globs->add(globs, uses_.size());
  } else {
    root.plain.push_back(uses_.size());
  }
  uses_.push_back(use);
}

void Files::add(PathEntry entry) {
  index(entry.pattern, {.entry = entries_.size()});
  for (const PathPattern& exception : entry.unless)
    index(exception, {.entry = entries_.size(), .is_exception = true});
  entries_.push_back(std::move(entry));
}

std::vector<std::size_t> Files::uses_covering(std::string_view path) const {
  std::vector<std::size_t> found;
  const std::string key = index_key(path);
  for (std::string_view folder = key;; folder = parent_path(folder)) {
    if (const auto known = roots_.find(folder); known != roots_.end()) {
      const Root& root = known->second;
      found.insert(found.end(), root.plain.begin(), root.plain.end());
      if (root.globs) {
        GlobTree::Position position = root.globs->start();
        for (const std::string_view name :
             split(std::string_view(key).substr(folder.size()), '/')) {
          if (!name.empty()) position = root.globs->step(position, name, found);
        }
      }
    }
    if (parent_path(folder) == folder) return found;
  }
}

std::vector<const PathEntry*> Files::covering(std::string_view path) const {
  std::vector<std::size_t> uses = uses_covering(path);
  std::ranges::sort(uses);  // so each entry's exceptions follow it
  std::vector<const PathEntry*> found;
  for (const std::size_t index : uses) {
    const PathEntry* entry = &entries_[uses_[index].entry];
    const bool is_last = !found.empty() && found.back() == entry;
    if (uses_[index].is_exception && is_last) found.pop_back();
    if (!uses_[index].is_exception && !is_last) found.push_back(entry);
  }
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

bool Files::writes_to_scratch(std::string_view path) const {
  const std::vector<const PathEntry*> found = covering(path);
  if (!is_opened_in_each_version(found, std::mem_fn(&PathEntry::is_scratch))) return false;
  const Ruling writing = decide(found, Access::write);
  const auto restricts = [](const RuleRef& rule) { return rule->decision != Decision::allow; };
  return writing.decision != Decision::allow && std::ranges::none_of(writing.rules, restricts) &&
         decide(found, Access::read).decision == Decision::allow;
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
