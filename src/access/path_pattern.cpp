#include "access/path_pattern.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::access {
namespace {

// For each number of globs, whether they can have matched all of `path`'s names so far. The last
// stays set once reached, because a match covers its contents.
std::vector<bool> progress(const PathPattern& pattern, std::string_view path, PathStyle style) {
  const std::size_t count = pattern.globs.size();
  std::vector<bool> reached(count + 1);
  const auto skip_deep_globs = [&] {
    for (std::size_t at = 0; at < count; ++at) {
      if (reached[at] && pattern.globs[at] == "**") reached[at + 1] = true;
    }
  };
  const auto folded = [&](std::string_view text) {
    return style == PathStyle::windows ? fold_case(text) : std::string(text);
  };
  reached[0] = true;
  skip_deep_globs();
  const std::string rest = folded(path).substr(folded(pattern.root).size());
  for (std::string_view name : split(rest, '/')) {
    if (name.empty()) continue;
    for (std::size_t at = count; at-- > 0;) {
      if (!reached[at] || pattern.globs[at] == "**") continue;
      reached[at] = false;
      if (glob_matches(folded(pattern.globs[at]), name)) reached[at + 1] = true;
    }
    skip_deep_globs();
  }
  return reached;
}

}  // namespace

PathPattern PathPattern::parse(std::string_view text, std::string_view from, PathStyle style) {
  const std::string slashed =
      style == PathStyle::windows ? replace_all(text, "\\", "/") : std::string(text);
  const std::size_t wildcard = slashed.find_first_of("*?[");
  if (wildcard == std::string::npos) return {normal_path(slashed, from, style)};
  const std::size_t start = slashed.rfind('/', wildcard) + 1;
  PathPattern pattern{normal_path(slashed.substr(0, start), from, style)};
  for (std::string_view glob : split(std::string_view(slashed).substr(start), '/')) {
    if (!glob.empty() && glob != ".") pattern.globs.emplace_back(glob);
  }
  while (pattern.is_glob() && pattern.globs.back() == "**") pattern.globs.pop_back();
  return pattern;
}

bool PathPattern::covers(std::string_view path, PathStyle style) const {
  return is_within(path, root, style) && (globs.empty() || progress(*this, path, style).back());
}

bool PathPattern::may_reach_into(std::string_view folder, PathStyle style) const {
  if (is_within(root, folder, style)) return true;
  return is_within(folder, root, style) && contains(progress(*this, folder, style), true);
}

std::string PathPattern::text() const {
  return globs.empty() ? root : child_path(root, join(globs, "/"));
}

}  // namespace vaultc::access
