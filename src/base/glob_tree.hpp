#pragma once

// Many path globs, matched together one name at a time.
//
// Globs that start alike share their nodes, so a thousand `**/NAME` rules cost one `**`. A node
// files each branch under one run of literal text that any match must hold, the run that the
// fewest other branches are filed under. A name is then tried only against the branches whose run
// it holds, and the cost of a step does not grow with the number of globs.

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc {

class GlobTree {
 public:
  // The nodes that the names so far have led to.
  using Position = std::vector<std::size_t>;

  // `**` spans folders, and is not last.
  void add(std::span<const std::string> components, std::size_t id);

  Position start() const;
  // Adds to `matched` the ids of the globs that end at `name`. Empty if none can go on.
  Position step(const Position& from, std::string_view name,
                std::vector<std::size_t>& matched) const;
  // The ids of the globs that could match something beneath `position`.
  std::set<std::size_t> ids_beneath(const Position& position) const;

 private:
  struct Node {
    std::string component;
    std::vector<std::size_t> ids;  // of the globs that end here
    std::map<std::string, std::size_t, std::less<>> children;
    std::optional<std::size_t> deep_child;  // the one for `**`
    std::map<std::string, std::vector<std::size_t>, std::less<>> children_by_run;
    std::set<std::size_t> run_sizes;
  };

  std::size_t child_for(std::size_t parent, const std::string& component);
  void enter(std::size_t node, Position& position) const;
  static std::vector<std::size_t> candidates(const Node& node, std::string_view name);

  std::vector<Node> nodes_{1};
};

}  // namespace vaultc
