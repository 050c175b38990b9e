#include "checkpoint/git_refs.hpp"

#include <unordered_set>
#include <vector>

#include "base/text.hpp"

namespace vaultc::checkpoint {

// A ref's line is "HASH NAME". A tag's may be followed by "^HASH", for what it points to.
PackedRefs parse_packed_refs(std::string_view text) {
  PackedRefs refs;
  std::string name;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) continue;
    if (line[0] != '#' && line[0] != '^') name = line.substr(line.find(' ') + 1);
    refs[name].append(line) += '\n';
  }
  return refs;
}

// Git sorts them by their bytes, as the map does.
std::string text_of(const PackedRefs& refs) {
  std::string text;
  for (const auto& [name, lines] : refs) text += lines;
  return text;
}

// By lines and not by length, since `git gc` drops old ones.
std::set<std::string> branches_left(std::string_view earlier_reflog, std::string_view reflog) {
  constexpr std::string_view lead = "\tcheckout: moving from ";
  const std::vector<std::string_view> earlier_lines = split(earlier_reflog, '\n');
  const std::unordered_set<std::string_view> known(earlier_lines.begin(), earlier_lines.end());
  std::set<std::string> branches;
  for (const std::string_view line : split(reflog, '\n')) {
    const std::size_t start = line.find(lead);
    if (start == std::string_view::npos || known.contains(line)) continue;
    const std::string_view rest = line.substr(start + lead.size());
    branches.insert("refs/heads/" + std::string(rest.substr(0, rest.find(' '))));
  }
  return branches;
}

// A line is "OLD NEW ...", where OLD is the NEW of the line before. `git stash drop` rewrites it.
std::string with_new_entries(std::string_view earlier_reflog, std::string_view reflog) {
  std::string text;
  std::unordered_set<std::string_view> known;
  std::string_view last;
  for (const bool is_earlier : {true, false}) {
    for (const std::string_view line : split(is_earlier ? earlier_reflog : reflog, '\n')) {
      const std::vector<std::string_view> fields = split(line, ' ');
      if (fields.size() < 2 || (!known.insert(fields[1]).second && !is_earlier)) continue;
      text += is_earlier || last.empty() ? fields[0] : last;
      text.append(line.substr(fields[0].size())) += '\n';
      last = fields[1];
    }
  }
  return text;
}

}  // namespace vaultc::checkpoint
