// One path is decided for each rule and exception: first by their text, and then on this machine,
// where a link or a variable may take a rule somewhere else.

#include "lint/comparison.hpp"
#include "lint/path_tables.hpp"
#include "lint/samples.hpp"
#include "load/loader.hpp"

namespace vaultc::lint {
namespace {

using access::Access;
using policy::PathRule;
using policy::Policy;
using Paths = std::set<std::string>;

constexpr const char* other_path = "/any-other-path";
// Up to this many rules with no `when`, each occasion's table simply has them all.
constexpr std::size_t few_path_rules = 64;

void add_samples(Paths& paths, const access::PathEntry& entry) {
  paths.insert(sample_path(entry.pattern));
  for (const access::PathPattern& exception : entry.unless) paths.insert(sample_path(exception));
}

Change::Kind kind_of(Access access) {
  switch (access) {
    case Access::read: return Change::Kind::read;
    case Access::write: return Change::Kind::write;
    case Access::execute: return Change::Kind::execute;
    case Access::connect: break;
  }
  return Change::Kind::connect;
}

// From the loosest to the strictest.
enum class Outcome : std::uint8_t { allow, scratch, prompt, forbidden };

std::string text_of(Outcome outcome) {
  constexpr const char* names[] = {"allow", "scratch", "prompt", "forbidden"};
  return names[static_cast<std::size_t>(outcome)];
}

Outcome outcome_of(const access::Files& files, std::string_view path, Access access) {
  const policy::Decision decision = files.decide(path, access).decision;
  if (decision == policy::Decision::allow) return Outcome::allow;
  if (access == Access::write && files.writes_to_scratch(path)) return Outcome::scratch;
  return decision == policy::Decision::prompt ? Outcome::prompt : Outcome::forbidden;
}

std::vector<std::string> summaries_of(const std::vector<PathRule>& rules, const Policy& policy) {
  std::vector<std::string> summaries;
  summaries.reserve(rules.size());
  for (const PathRule& rule : rules) summaries.push_back(summary(rule, policy));
  return summaries;
}

// One policy's path rules, in one view.
class PathSide {
 public:
  PathSide(const Policy& policy, PathTables& tables)
      : policy_(policy), tables_(tables), rules_(policy.paths), files_(table(rules_.always())) {
    for (const PathRule& rule : rules_.always()) by_summary_.emplace(summary(rule, policy), &rule);
  }

  // With no command.
  const access::Files& files() const { return files_; }
  std::vector<PathRule> during(const Fits& fits) const { return rules_.during(fits); }
  // All that `files` is made from.
  std::vector<std::string> lasting_summaries() const {
    std::vector<std::string> summaries = summaries_of(rules_.always(), policy_);
    for (const policy::Defaults& call : policy_.defaults) summaries.push_back(summary(call));
    return summaries;
  }

  // The table with `more` rules, which need be right only for `paths`. Nothing if that is `files`.
  std::optional<access::Files> files_with(std::vector<PathRule> more, const Paths& paths) const {
    if (more.empty()) return std::nullopt;
    if (rules_.always().size() <= few_path_rules) {
      more.insert(more.end(), rules_.always().begin(), rules_.always().end());
      return table(std::move(more));
    }
    std::set<const PathRule*> related;
    for (const std::string& path : paths) {
      for (const std::string_view place : {std::string_view(path), parent_path(path)}) {
        for (const access::PathEntry* entry : files_.covering(place)) {
          for (auto [at, end] = by_summary_.equal_range(entry->rule->summary); at != end; ++at)
            related.insert(at->second);
        }
      }
    }
    for (const PathRule* rule : related) more.push_back(*rule);
    return table(std::move(more));
  }

 private:
  access::Files table(std::vector<PathRule> rules) const {
    return tables_.table({.paths = std::move(rules), .defaults = policy_.defaults},
                         load::base_profile());
  }

  const Policy& policy_;
  PathTables& tables_;
  RulesByCondition<PathRule> rules_;
  access::Files files_;
  std::multimap<std::string, const PathRule*> by_summary_;
};

class PathComparer {
 public:
  PathComparer(Comparison& both, PathTables& tables)
      : both_(both), tables_(tables), before_(both.before, tables), after_(both.after, tables) {}

  bool run(const std::vector<Occasion>& occasions) {
    for (const PathSide* side : {&before_, &after_}) {
      for (const access::PathEntry& entry : side->files().entries()) add_samples(samples_, entry);
    }
    compare(before_.files(), after_.files(), samples_, {});
    for (const Occasion& occasion : occasions) compare_during(occasion);
    return differs_;
  }

 private:
  // The rules' own samples, and those of the rules with no `when` that they may cover.
  void add_reached(Paths& paths, const std::vector<PathRule>& rules) const {
    const access::Files files = tables_.table({.paths = rules}, {});
    Paths roots;
    for (const access::PathEntry& entry : files.entries()) {
      if (!access::is_written(entry.standing)) continue;
      add_samples(paths, entry);
      roots.insert(entry.pattern.root);
    }
    for (const std::string& root : roots) {
      const std::string inside = root == "/" ? root : root + "/";
      for (auto at = samples_.lower_bound(inside); at != samples_.end() && at->starts_with(inside);
           ++at)
        paths.insert(*at);
    }
  }

  void compare_during(const Occasion& occasion) {
    std::vector<PathRule> old_rules = before_.during(occasion.before);
    std::vector<PathRule> new_rules = after_.during(occasion.after);
    if (old_rules.empty() && new_rules.empty()) return;
    // Each table has the whole base profile in it, so those that cannot differ are not made.
    if (have_same_lasting_rules_ &&
        summaries_of(old_rules, both_.before) == summaries_of(new_rules, both_.after))
      return;
    Paths paths;
    add_reached(paths, old_rules);
    add_reached(paths, new_rules);
    const std::optional<access::Files> before = before_.files_with(std::move(old_rules), paths);
    const std::optional<access::Files> after = after_.files_with(std::move(new_rules), paths);
    compare(before ? *before : before_.files(), after ? *after : after_.files(), paths,
            occasion.command);
  }

  void compare(const access::Files& before, const access::Files& after, const Paths& paths,
               const Command& command) {
    const auto change = [&](std::string_view path, Access access) {
      return std::pair(outcome_of(before, path, access), outcome_of(after, path, access));
    };
    for (const std::string& path : paths) {
      const bool has_parent = path != other_path && path != "/";
      for (const Access access : access::every_access) {
        const auto here = change(path, access);
        if (here.first == here.second) continue;
        // What only follows from reading, or from the folder above, is not news.
        if (access == Access::execute && here == change(path, Access::read)) continue;
        if (has_parent && here == change(parent_path(path), access)) continue;
        differs_ = true;
        both_.note({.kind = kind_of(access),
                    .subject = path,
                    .argv = command,
                    .old_value = text_of(here.first),
                    .new_value = text_of(here.second),
                    .is_looser = here.second < here.first});
      }
    }
  }

  Comparison& both_;
  PathTables& tables_;
  PathSide before_;
  PathSide after_;
  bool have_same_lasting_rules_ = before_.lasting_summaries() == after_.lasting_summaries();
  Paths samples_ = {other_path};  // of the rules with no `when`
  bool differs_ = false;
};

}  // namespace

bool compare_paths(Comparison& both, const std::vector<Occasion>& occasions) {
  PathTables by_text = PathTables::by_text(both.context);
  const bool differs_by_text = PathComparer(both, by_text).run(occasions);

  PathTables here = PathTables::on_this_machine(both.context);
  if (!occasions.empty()) {
    // One walk finds the links for the globs of every occasion.
    for (const Policy* side : {&both.before, &both.after}) here.table(*side, {});
  }
  const bool differs_here = PathComparer(both, here).run(occasions);
  return differs_by_text || differs_here;
}

}  // namespace vaultc::lint
