// Hiding a file that Git tracks hides nothing: `git show HEAD:FILE` reads it from the history.

#include "lint/tracked_files.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/git.hpp"
#include "host/process.hpp"
#include "lint/checks.hpp"
#include "lint/path_tables.hpp"

namespace vaultc::lint {
namespace {

bool hides_for_every_command(const policy::PathRule& rule) {
  return rule.decision != policy::Decision::allow && rule.access.has(access::Access::read) &&
         !rule.when;
}

bool hides_history(const access::Files& files, const compile::Site& site) {
  const std::optional<host::GitLayout> layout = host::git_layout(*site.disk, site.workspace);
  return layout && files.decide(child_path(layout->common_folder, "objects"), access::Access::read)
                           .decision != policy::Decision::allow;
}

}  // namespace

std::vector<std::string> tracked_files(const std::string& folder) {
  const std::optional<std::string> git = host::find_program("git", host::system_path);
  if (!git || !host::find_work_tree(host::real_disk(), folder)) return {};
  // Reading the index can start a monitor, a hook or, in a partial clone, a fetch.
  const std::vector<std::string> command = {"/usr/bin/env",
                                            "-i",
                                            "GIT_CONFIG_NOSYSTEM=1",
                                            "GIT_ALLOW_PROTOCOL=",
                                            *git,
                                            "--no-pager",
                                            "-C",
                                            folder,
                                            "-c",
                                            "core.fsmonitor=",
                                            "-c",
                                            "core.hooksPath=/dev/null",
                                            "-c",
                                            "safe.bareRepository=explicit",
                                            "ls-files",
                                            "-z"};
  const host::Captured listing = host::capture(command);
  if (listing.status != 0) return {};
  std::vector<std::string> paths;
  for (const std::string_view name : split(listing.output, '\0')) {
    if (!name.empty()) paths.push_back(child_path(folder, name));
  }
  return paths;
}

void check_tracked_files(Inspection& inspection) {
  policy::Policy hiding;
  std::map<access::RuleId, Span> unreported;
  for (const policy::PathRule& rule : inspection.policy.paths) {
    if (!hides_for_every_command(rule)) continue;
    hiding.paths.push_back(rule);
    if (!rule.call.source->is_embedded()) unreported.emplace(rule.id, rule.call);
  }
  if (unreported.empty()) return;
  const std::vector<std::string> tracked = inspection.settings.tracked_files();
  if (tracked.empty()) return;
  const compile::Site& site = inspection.settings.site;
  const access::Files files = PathTables::by_text(site).table(hiding, {});
  if (hides_history(files, site)) return;

  for (const std::string& path : tracked) {
    for (const access::PathEntry* entry : files.covering(path)) {
      if (!entry->restricts(access::Access::read)) continue;
      const auto rule = unreported.extract(entry->rule->id);
      if (rule.empty()) continue;
      const std::string name = shorten(path.substr(site.workspace.size() + 1));
      inspection.report(
          rule.mapped(), "hides-tracked",
          format_text("this hides `{}`, which Git tracks, so it is in the history anyway", name),
          "except it with `unless`, or untrack it and replace any secret that it held");
    }
  }
}

}  // namespace vaultc::lint
