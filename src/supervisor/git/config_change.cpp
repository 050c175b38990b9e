#include "supervisor/git/config_change.hpp"

#include <set>
#include <vector>

#include "base/text.hpp"
#include "host/git_config.hpp"

namespace vaultc::supervisor {
namespace {

using host::GitSetting;

// A line that ends in a backslash is kept together with the next.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
    const std::string_view line = text.substr(start, end - start);
    if (line.ends_with('\\') || line.ends_with("\\\r")) continue;
    lines.push_back(line);
    start = end + 1;
  }
  lines.push_back(text.substr(start));
  return lines;
}

bool is_plain_line(std::string_view line) {
  if (line.starts_with('\t')) line.remove_prefix(1);
  const auto is_odd = [](unsigned char letter) { return letter < ' ' || letter == '\\'; };
  if (std::ranges::any_of(line, is_odd)) return false;
  if (line.empty()) return true;
  if (!line.starts_with('[')) return is_letter(line.front());
  const std::string_view section = line.substr(1, line.find_first_of(" ]") - 1);
  const std::string_view rest = line.substr(1 + section.size());
  const bool has_subsection =
      rest.starts_with(" \"") && rest.ends_with("\"]") && std::ranges::count(rest, '"') == 2;
  return std::ranges::all_of(section, is_letter) && (rest == "]" || has_subsection);
}

bool is_plainly_written(const ConfigChange& change) {
  const std::vector<std::string_view> old_lines = whole_lines(change.before);
  const std::set<std::string_view> known(old_lines.begin(), old_lines.end());
  return std::ranges::all_of(whole_lines(change.after), [&](std::string_view line) {
    return known.contains(line) || is_plain_line(line);
  });
}

// Any other scheme, and `NAME::`, starts a helper program. ssh would take a dash for an option.
bool is_harmless_url(std::string_view url) {
  if (url.starts_with('/') || url.starts_with("./") || url.starts_with("../")) return true;
  const std::size_t colon = url.find(':');
  if (colon == url.npos || url.substr(colon).starts_with("::")) return false;
  std::string_view host = url.substr(0, colon);
  std::string_view path = url.substr(colon + 1);
  if (path.starts_with("//")) {
    if (host == "file") return path.starts_with("///");
    if (!is_listed("https http ssh git", host)) return false;
    path.remove_prefix(2);
    host = path.substr(0, path.find('/'));
  }
  const auto is_host_letter = [](char letter) {
    return is_name_character(letter) || contains(std::string_view(".-@:[]"), letter);
  };
  return !host.empty() && std::ranges::all_of(host, is_host_letter) && !host.starts_with('-') &&
         !has_text(host, "@-") && !has_text(host, "[-") && !path.starts_with('-');
}

// With a star for the subsection: "remote.*.url".
std::string general_name(const GitSetting& setting) {
  return setting.section + (setting.subsection ? ".*." : ".") + setting.key;
}

std::string with_value(const std::string& name, const GitSetting& setting) {
  return setting.value ? name + '\n' + *setting.value : name;
}

// What `git clone` writes, and whose value cannot name a program or a file.
constexpr std::string_view harmless_in_a_clone =
    "core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.symlinks "
    "core.ignorecase core.precomposeunicode extensions.objectformat extensions.relativeworktrees "
    "remote.*.fetch remote.*.promisor remote.*.partialclonefilter submodule.active "
    "submodule.alternatelocation submodule.alternateerrorstrategy";

class ChangeReview {
 public:
  ChangeReview(const ConfigChange& change, std::vector<GitSetting> before)
      : change_(change), before_(std::move(before)) {
    for (const GitSetting& setting : before_) {
      old_names_.insert(setting.name());
      if (is_of_a_branch(setting)) branch_values_.insert(with_value(setting.key, setting));
    }
  }

  std::optional<std::string> objection(const std::vector<GitSetting>& after) const {
    std::vector<GitSetting> fixed = before_;
    std::erase_if(fixed, [&](const GitSetting& setting) { return may_go(setting); });
    auto next = fixed.begin();
    for (const GitSetting& setting : after) {
      if (next != fixed.end() && setting == *next) {
        ++next;
      } else if (!may_come(setting)) {
        const bool skips_one = std::find(next, fixed.end(), setting) != fixed.end();
        return skips_one ? "it removes or moves " + next->name() : "it sets " + setting.name();
      }
    }
    if (next != fixed.end()) return "it removes " + next->name();
    return std::nullopt;
  }

 private:
  static bool is_of_a_branch(const GitSetting& setting) {
    return setting.section == "branch" && setting.subsection;
  }

  bool may_go(const GitSetting& setting) const {
    return is_of_a_branch(setting) || change_.owner == ConfigOwner::new_submodule;
  }

  bool may_come(const GitSetting& setting) const {
    // The section of a branch that stays, or that was renamed.
    if (is_of_a_branch(setting) && branch_values_.contains(with_value(setting.key, setting)))
      return true;
    const std::string name = general_name(setting);
    const std::string value = setting.value.value_or("");
    if (name == "branch.*.remote")
      return value == "." || old_names_.contains("remote." + value + ".url");
    if (name == "branch.*.merge") return value.starts_with("refs/");
    if (name == "branch.*.rebase") return is_listed("true false merges", value);

    const bool is_in_a_clone = change_.owner == ConfigOwner::new_submodule;
    if (!is_in_a_clone && old_names_.contains(setting.name())) return false;
    if (name == "submodule.*.url") return is_harmless_url(value);
    if (name == "submodule.*.active") return value == "true";
    if (name == "submodule.*.update") return is_listed("checkout rebase merge none", value);
    if (name == "core.worktree")
      return change_.owner != ConfigOwner::repository && change_.is_own_folder(value);

    if (!is_in_a_clone) return false;
    if (name == "remote.*.url") return is_harmless_url(value);
    if (name == "remote.*.tagopt") return value == "--no-tags";
    if (name == "extensions.refstorage") return is_listed("files reftable", value);
    return is_listed(harmless_in_a_clone, name);
  }

  const ConfigChange& change_;
  std::vector<GitSetting> before_;
  std::set<std::string> old_names_;
  std::set<std::string> branch_values_;
};

}  // namespace

std::optional<std::string> objection_to(const ConfigChange& change) {
  host::GitConfig before = host::parse_git_config(change.before);
  const host::GitConfig after = host::parse_git_config(change.after);
  if (!before.is_valid || !after.is_valid) return "it is not a valid config";
  if (auto objection = ChangeReview(change, std::move(before.settings)).objection(after.settings))
    return objection;
  if (!is_plainly_written(change)) return "it is not plainly written";
  return std::nullopt;
}

}  // namespace vaultc::supervisor
