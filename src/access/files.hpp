#pragma once

// What may be done to a path. `check`, redirections and every back end ask this one table.

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "access/lattice.hpp"
#include "access/path_pattern.hpp"
#include "base/glob_tree.hpp"

namespace vaultc::access {

enum class Access : std::uint8_t { read, write, execute, connect };

inline constexpr Access every_access[] = {Access::read, Access::write, Access::execute,
                                          Access::connect};

std::string_view name_of(Access access);
std::optional<Access> parse_access(std::string_view name);

class AccessSet {
 public:
  constexpr AccessSet() = default;
  constexpr AccessSet(std::initializer_list<Access> members) {
    for (Access member : members) add(member);
  }

  constexpr void add(Access access) { bits_ |= bit(access); }
  constexpr bool has(Access access) const { return (bits_ & bit(access)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool includes(AccessSet other) const { return (other.bits_ & ~bits_) == 0; }
  std::vector<std::string> names() const;

  bool operator==(const AccessSet&) const = default;

 private:
  static constexpr unsigned bit(Access access) { return 1U << static_cast<unsigned>(access); }

  unsigned bits_ = 0;
};

// What a rule with no `access` speaks of.
inline constexpr AccessSet file_access = {Access::read, Access::write, Access::execute};

// The links in an entry's root. No file really lies beneath one, so such an entry covers none.
enum class Links : std::uint8_t { none, fixed, replaceable };

struct PathEntry {
  PathPattern pattern;
  std::vector<PathPattern> unless;
  AccessSet access;
  Decision decision = Decision::allow;
  Standing standing = Standing::trusted;
  RuleRef rule;
  Links links = Links::none;
  // The glob that a protection of one match stands for; a grant of that glob lifts it too.
  std::optional<PathPattern> named_as;
  // The submodules that exist have entries of their own, so this glob is not expanded.
  bool is_for_later_submodules = false;
  // Its program dies if it cannot open the file, so hide the content alone where that can be done.
  bool reads_as_empty = false;
  // A scratch rule. It grants only reading, since nothing that is written there reaches the folder.
  bool is_scratch = false;

  // A restriction on reading restricts writing and executing too.
  bool restricts(Access wanted) const;
  // An allow, or a prompt, that can open something. One to write or execute opens reading too.
  bool grants(Access wanted) const;
};

// Whether `grant` names what `protection` guards, or something inside it, and so overrides it
// where both apply.
bool lifts(const PathEntry& grant, const PathEntry& protection, PathStyle style);

// Whether each version of the policy has, among `entries`, an allow that can open something and
// that passes `test`.
bool is_opened_in_each_version(const std::vector<const PathEntry*>& entries,
                               const std::function<bool(const PathEntry&)>& test);

// Where no entry matches, reading falls back to `read_fallback`, executing follows reading, and
// writing and connecting are forbidden. What cannot be read cannot be written or executed.
class Files {
 public:
  Files() : Files(PathStyle::posix) {}
  explicit Files(PathStyle style, Fallback read_fallback = Fallback::of(Decision::allow));

  void add(PathEntry entry);
  // A link on the way to a grant, which works even inside a hidden folder.
  void keep_link(const std::string& path) { kept_links_.insert(path); }
  const std::set<std::string>& kept_links() const { return kept_links_; }

  // `path` is normal. Links are the caller's to resolve.
  Ruling decide(std::string_view path, Access access) const;
  // What is allowed outright; a prompt that nobody answered is not.
  AccessSet allowed(std::string_view path) const;
  // Whether a write there goes to a scratch layer: no real grant allows it, and no rule restricts
  // it.
  bool writes_to_scratch(std::string_view path) const;
  // The entries that cover `path`, whatever access they speak of.
  std::vector<const PathEntry*> covering(std::string_view path) const;

  const std::vector<PathEntry>& entries() const { return entries_; }
  PathStyle style() const { return style_; }
  Fallback read_fallback() const { return read_fallback_; }

 private:
  // A pattern, as an entry's own or as one of its exceptions.
  struct Use {
    std::size_t entry = 0;
    bool is_exception = false;
  };

  // The patterns that share a root, as indices into `uses_`.
  struct Root {
    std::vector<std::size_t> plain;
    std::optional<GlobTree> globs;
  };

  struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
      return std::hash<std::string_view>()(text);
    }
  };

  Ruling decide(const std::vector<const PathEntry*>& found, Access access) const;
  std::string index_key(std::string_view path) const;
  void index(const PathPattern& pattern, Use use);
  std::vector<std::size_t> uses_covering(std::string_view path) const;

  PathStyle style_;
  Fallback read_fallback_;
  std::vector<PathEntry> entries_;
  std::vector<Use> uses_;
  std::unordered_map<std::string, Root, TextHash, std::equal_to<>> roots_;
  std::set<std::string> kept_links_;
};

}  // namespace vaultc::access
