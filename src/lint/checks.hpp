#pragma once

// The analyses. To add one, give it a code, call `report`, and list it in docs/lint.md.

#include <map>

#include "lint/lint.hpp"
#include "lint/quick_judge.hpp"
#include "lint/secrets.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {

struct Inspection {
  const policy::Policy& policy;
  const Settings& settings;
  QuickJudge judge{policy, settings.context};
  std::vector<Finding> findings;

  // Drops what is in the standard library, or suppressed by a comment.
  void report(const Span& span, ErrorCode code, std::string message, std::string fix,
              Command example = {}, bool is_removable = false);
};

// Rules whose words do not mean what they seem to.
void check_wording(Inspection& inspection);
void check_hazards(Inspection& inspection);
void check_dangerous_grants(Inspection& inspection);
// Rules and exceptions that decide nothing.
void check_idle_commands(Inspection& inspection);
void check_idle_hosts(Inspection& inspection);
void check_idle_requests(Inspection& inspection);
void check_idle_paths(Inspection& inspection);
void check_unconfined_rules(Inspection& inspection);
// Restrictions that hide what Git has a copy of.
void check_tracked_files(Inspection& inspection);
// What Codex would refuse in the file as it stands.
void check_for_codex(Inspection& inspection, const load::Loader& loader);

// Reports that other rules, of which `cover` is one, cover `rule` wherever it matches.
void report_covered(Inspection& inspection, const policy::Rule& rule, const policy::Rule& cover,
                    Command example = {});
void report_idle_exception(Inspection& inspection, const policy::Rule& rule,
                           const std::string& text);

// One of each distinct rule: the standard library's if there is one, else the first. The others are
// reported.
template <typename Rule>
std::vector<Rule> without_repeats(Inspection& inspection, const std::vector<Rule>& rules) {
  std::vector<Rule> kept;
  std::map<std::string, std::size_t> positions;
  for (const Rule& rule : rules) {
    const auto [known, is_new] = positions.emplace(summary(rule, inspection.policy), kept.size());
    if (is_new) {
      kept.push_back(rule);
    } else if (rule.call.source->is_embedded()) {
      report_covered(inspection, kept[known->second], rule);
      kept[known->second] = rule;
    } else {
      report_covered(inspection, rule, kept[known->second]);
    }
  }
  return kept;
}

}  // namespace vaultc::lint
