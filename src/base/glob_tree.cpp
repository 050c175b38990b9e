#include "base/glob_tree.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace vaultc {
namespace {

// Texts that every match of `glob` holds; some are empty.
std::vector<std::string> literal_runs(std::string_view glob) {
  std::vector<std::string> runs(1);
  for (std::size_t at = 0; at < glob.size(); ++at) {
    const char letter = glob[at];
    if (letter != '*' && letter != '?' && letter != '[' && letter != '\\') {
      runs.back() += letter;
      continue;
    }
    runs.emplace_back();
    if (letter == '\\') ++at;
    if (letter != '[') continue;
    const std::string_view members = glob.substr(at + 1);
    const bool is_negated = members.starts_with('!') || members.starts_with('^');
    const std::size_t first_member = at + (is_negated ? 2 : 1);
    at = std::min(glob.find(']', first_member + 1), glob.size());
  }
  return runs;
}

void drop_repeats(std::vector<std::size_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

}  // namespace

std::size_t GlobTree::child_for(std::size_t parent, const std::string& component) {
  const auto [found, is_new] = nodes_[parent].children.try_emplace(component, nodes_.size());
  const std::size_t child = found->second;
  if (!is_new) return child;
  nodes_.push_back({.component = component});
  Node& node = nodes_[parent];
  if (component == "**") {
    node.deep_child = child;
    return child;
  }
  const auto crowd = [&](const std::string& run) {
    const auto filed = node.children_by_run.find(run);
    return filed == node.children_by_run.end() ? 0 : filed->second.size();
  };
  std::string rarest;
  for (const std::string& run : literal_runs(component)) {
    if (!run.empty() && (rarest.empty() || crowd(run) < crowd(rarest))) rarest = run;
  }
  node.run_sizes.insert(rarest.size());
  node.children_by_run[rarest].push_back(child);
  return child;
}

void GlobTree::add(std::span<const std::string> components, std::size_t id) {
  std::size_t node = 0;
  for (const std::string& component : components) node = child_for(node, component);
  nodes_[node].ids.push_back(id);
}

// `**` may match no folder at all.
void GlobTree::enter(std::size_t node, Position& position) const {
  for (std::optional<std::size_t> next = node; next; next = nodes_[*next].deep_child) {
    if (!nodes_[*next].children.empty()) position.push_back(*next);
  }
}

GlobTree::Position GlobTree::start() const {
  Position position;
  enter(0, position);
  return position;
}

std::vector<std::size_t> GlobTree::candidates(const Node& node, std::string_view name) {
  constexpr std::size_t few = 8;  // trying each of so few is quicker than looking them up
  std::vector<std::size_t> found;
  if (node.children.size() <= few) {
    for (const auto& [component, child] : node.children) {
      if (child != node.deep_child) found.push_back(child);
    }
    return found;
  }
  for (const std::size_t size : node.run_sizes) {
    for (std::size_t at = 0; at + size <= name.size(); ++at) {
      const auto filed = node.children_by_run.find(name.substr(at, size));
      if (filed != node.children_by_run.end())
        found.insert(found.end(), filed->second.begin(), filed->second.end());
      if (size == 0) break;
    }
  }
  drop_repeats(found);
  return found;
}

GlobTree::Position GlobTree::step(const Position& from, std::string_view name,
                                  std::vector<std::size_t>& matched) const {
  Position next;
  for (const std::size_t index : from) {
    if (nodes_[index].component == "**") next.push_back(index);
    for (const std::size_t candidate : candidates(nodes_[index], name)) {
      const Node& child = nodes_[candidate];
      if (!glob_matches(child.component, name)) continue;
      matched.insert(matched.end(), child.ids.begin(), child.ids.end());
      enter(candidate, next);
    }
  }
  drop_repeats(next);
  return next;
}

std::set<std::size_t> GlobTree::ids_beneath(const Position& position) const {
  std::set<std::size_t> ids;
  for (Position pending = position; !pending.empty();) {
    const Node& node = nodes_[pending.back()];
    pending.pop_back();
    for (const auto& [component, child] : node.children) {
      ids.insert(nodes_[child].ids.begin(), nodes_[child].ids.end());
      pending.push_back(child);
    }
  }
  return ids;
}

}  // namespace vaultc
