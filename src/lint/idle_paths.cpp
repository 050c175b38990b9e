// A path rule is idle if other rules, at least as strict, cover its path for each of its kinds of
// access. That must hold both by the rules' text and on this machine, since each rule follows the
// links in its own path: one on `cfg/prod` guards where that link leads, and one on `cfg` does not.
//
// A link can also appear or change later, and a variable can get another value. So only a rule that
// others cover under the very same path is safe for `--fix` to remove.

#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/path_tables.hpp"
#include "lint/samples.hpp"

namespace vaultc::lint {
namespace {

using access::Access;
using access::PathEntry;
using access::PathPattern;
using policy::Decision;
using policy::PathRule;
using policy::Policy;

// A workspace and a home folder that lie apart from each other and from every absolute path.
compile::ProjectContext unknown_context() {
  return {.workspace = "/(workspace)", .home = "/(home)", .working_folder = "/(workspace)"};
}

// The rules' entries in one view.
class PathView {
 public:
  PathView(PathTables tables, const Policy& policy)
      : temporary_folder_(tables.context().temporary_folder),
        protections_(tables.table({}, load::base_profile())) {
    std::map<std::string, const PathRule*> by_summary;
    for (const PathRule& rule : policy.paths) by_summary[summary(rule, policy)] = &rule;
    const access::Files files = tables.table(policy, {});
    for (const PathEntry& entry : files.entries()) {
      const auto found = by_summary.find(entry.rule->summary);
      if (found == by_summary.end()) continue;
      entries_[found->second].push_back(entry);
      rules_[entry.rule.get()] = found->second;
      by_condition_[found->second->when].add(entry);
    }
  }

  // The rules that apply whenever `rule` does, and cover some of its path.
  std::set<const PathRule*> around(const PathRule& rule) {
    std::set<const PathRule*> found;
    for (const policy::When when : std::set<policy::When>{std::nullopt, rule.when}) {
      for (const PathEntry& entry : entries_[&rule]) {
        for (const PathEntry* other : by_condition_[when].covering(sample_path(entry.pattern)))
          found.insert(rules_.at(other->rule.get()));
      }
    }
    return found;
  }

  // Whether `other` speaks of `access` wherever `rule` does.
  bool covers(const PathRule& other, const PathRule& rule, Access access) {
    return std::ranges::all_of(entries_[&rule], [&](const PathEntry& inner) {
      return std::ranges::any_of(entries_[&other], [&](const PathEntry& outer) {
        const bool speaks =
            outer.decision == Decision::allow ? outer.grants(access) : outer.restricts(access);
        return speaks && encloses(outer, inner) && !opens_more(inner, outer);
      });
    });
  }

 private:
  static bool encloses(const PathEntry& outer, const PathEntry& inner) {
    const auto spares_some = [&](const PathPattern& exception) {
      return exception.may_reach_into(inner.pattern.root) && !contains(inner.unless, exception);
    };
    return (outer.pattern == inner.pattern || outer.pattern.covers(inner.pattern.root)) &&
           std::ranges::none_of(outer.unless, spares_some);
  }

  // A narrower grant may lift a protection, pass a device in, or show the host's temporary files.
  bool opens_more(const PathEntry& inner, const PathEntry& outer) const {
    if (outer.decision == Decision::forbidden || outer.pattern == inner.pattern) return false;
    for (const std::string_view folder : {std::string_view("/dev"), {temporary_folder_}}) {
      if (is_within(inner.pattern.root, folder) && !is_within(outer.pattern.root, folder))
        return true;
    }
    return std::ranges::any_of(
        protections_.covering(sample_path(inner.pattern)),
        [&](const PathEntry* protection) { return lifts(inner, *protection, PathStyle::posix); });
  }

  std::string temporary_folder_;
  access::Files protections_;
  std::map<const PathRule*, std::vector<PathEntry>> entries_;
  std::map<const access::RuleInfo*, const PathRule*> rules_;
  std::map<policy::When, access::Files> by_condition_;
};

std::string_view without_contents_mark(std::string_view path) {
  if (path.ends_with("/**")) path.remove_suffix(2);
  if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

// Whether `other` stands in for `rule` whatever links there come to be.
bool is_twin(const PathRule& other, const PathRule& rule) {
  const auto is_shared = [&](const std::string& text) { return contains(rule.unless, text); };
  return other.decision == rule.decision &&
         without_contents_mark(other.path) == without_contents_mark(rule.path) &&
         std::ranges::all_of(other.unless, is_shared);
}

bool exception_meets_rule(PathTables tables, PathRule rule, const std::string& exception) {
  rule.unless = {exception};
  rule.when.reset();
  const access::Files files = tables.table({.paths = {rule}}, {});
  return std::ranges::any_of(files.entries(), [](const PathEntry& entry) {
    const auto meets = [&](const PathPattern& excepted) {
      return entry.pattern.may_reach_into(excepted.root) ||
             excepted.may_reach_into(entry.pattern.root);
    };
    return access::is_written(entry.standing) && std::ranges::any_of(entry.unless, meets);
  });
}

// The workspace may lie anywhere, so paths from different starting points may always meet.
bool is_comparable(const std::string& path, const std::string& exception) {
  const auto start_of = [](const std::string& text) {
    if (text.starts_with('$')) return text.substr(0, text.find('/'));
    return text.starts_with('~') || text.starts_with('/') ? text.substr(0, 1) : ".";
  };
  return start_of(path) == start_of(exception) ||
         (start_of(path) == "." && !path.starts_with(".."));
}

class PathChecker {
 public:
  explicit PathChecker(Inspection& inspection)
      : inspection_(inspection),
        policy_{.paths = without_repeats(inspection, inspection.policy.paths),
                .conditions = inspection.policy.conditions},
        by_text_(PathTables::by_text(unknown_context()), policy_) {}

  // From the last to the first, so that of two that cover each other the later is reported.
  void run() {
    for (auto rule = policy_.paths.rbegin(); rule != policy_.paths.rend(); ++rule) {
      if (rule->call.source->is_embedded()) continue;
      check_exceptions(*rule);
      check_cover(*rule);
    }
  }

 private:
  void check_exceptions(const PathRule& rule) {
    for (const std::string& exception : rule.unless) {
      if (is_comparable(rule.path, exception) &&
          !exception_meets_rule(PathTables::by_text(unknown_context()), rule, exception) &&
          !exception_meets_rule(PathTables::on_this_machine(inspection_.settings.context), rule,
                                exception))
        report_idle_exception(inspection_, rule, exception);
    }
  }

  // The disk is looked at only if some rule seems idle.
  PathView& here() {
    if (!here_) here_.emplace(PathTables::on_this_machine(inspection_.settings.context), policy_);
    return *here_;
  }

  // The strictest, and a twin if there is one among those.
  const PathRule* cover_of(const PathRule& rule, Access access) {
    const auto rank = [&](const PathRule& other) {
      return std::pair(other.decision, is_twin(other, rule));
    };
    const PathRule* best = nullptr;
    for (const PathRule* other : by_text_.around(rule)) {
      if (other == &rule || other->decision < rule.decision || idle_.contains(other)) continue;
      if (other->decision == Decision::allow && other->is_scratch != rule.is_scratch) continue;
      if (best != nullptr && rank(*other) <= rank(*best)) continue;
      if (by_text_.covers(*other, rule, access) && here().covers(*other, rule, access))
        best = other;
    }
    return best;
  }

  void check_cover(const PathRule& rule) {
    const PathRule* mildest = nullptr;
    bool has_twins = true;
    for (const Access access : access::every_access) {
      if (!rule.access.has(access)) continue;
      const PathRule* cover = cover_of(rule, access);
      if (cover == nullptr) return;
      if (mildest == nullptr || cover->decision < mildest->decision) mildest = cover;
      has_twins &= is_twin(*cover, rule);
    }
    if (mildest == nullptr) return;
    idle_.insert(&rule);
    if (has_twins || mildest->decision != rule.decision)
      return report_covered(inspection_, rule, *mildest);
    inspection_.report(rule.call, ErrorCode::redundant,
                       format_text("this adds nothing to {}, until a link leads its path elsewhere",
                                   mildest->call.file_and_line()),
                       "remove it, or keep it with `# vaultc: ignore[redundant]`");
  }

  Inspection& inspection_;
  Policy policy_;
  PathView by_text_;
  std::optional<PathView> here_;
  std::set<const PathRule*> idle_;
};

}  // namespace

void check_idle_paths(Inspection& inspection) {
  const auto is_users_own = [](const PathRule& rule) { return !rule.call.source->is_embedded(); };
  if (std::ranges::any_of(inspection.policy.paths, is_users_own)) PathChecker(inspection).run();
}

}  // namespace vaultc::lint
