// Hiding a file that Git tracks hides nothing: `git show HEAD:FILE` reads it from the history.

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/git.hpp"
#include "host/git_index.hpp"
#include "lint/checks.hpp"
#include "lint/path_tables.hpp"

namespace vaultc::lint {
namespace {

bool hides_for_every_command(const policy::PathRule& rule) {
  return rule.decision != policy::Decision::allow && rule.access.has(access::Access::read) &&
         !rule.when;
}

}  // namespace

void check_tracked_files(Inspection& inspection) {
  policy::Policy hiding;
  std::map<access::RuleId, Span> unreported;
  for (const policy::PathRule& rule : inspection.policy.paths) {
    if (!hides_for_every_command(rule)) continue;
    hiding.paths.push_back(rule);
    if (!rule.call.source->is_embedded()) unreported.emplace(rule.id, rule.call);
  }
  if (unreported.empty()) return;
  const compile::ProjectContext& context = inspection.settings.context;
  const std::optional<host::GitLayout> layout = host::git_layout(*context.disk, context.workspace);
  if (!layout) return;
  const access::Files files = PathTables::by_text(context).table(hiding, {});
  const std::string history = child_path(layout->common_folder, "objects");
  if (files.decide(history, access::Access::read).decision != policy::Decision::allow) return;

  for (const std::string& name : host::tracked_files(*context.disk, *layout)) {
    for (const access::PathEntry* entry : files.covering(child_path(context.workspace, name))) {
      if (!entry->restricts(access::Access::read)) continue;
      const auto rule = unreported.extract(entry->rule->id);
      if (rule.empty()) continue;
      inspection.report(
          rule.mapped(), ErrorCode::hides_tracked,
          format_text("this hides `{}`, which Git tracks, so it is in the history anyway",
                      shorten(name)),
          "except it with `unless`, or untrack it and replace any secret that it held");
    }
  }
}

}  // namespace vaultc::lint
