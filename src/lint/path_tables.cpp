#include "lint/path_tables.hpp"

#include "compile/file_table.hpp"
#include "host/globs.hpp"

namespace vaultc::lint {

PathTables::PathTables(compile::ProjectContext context) : context_(std::move(context)) {
  context_.workspace_is_writable = true;
}

PathTables PathTables::by_text(compile::ProjectContext context) {
  context.disk = &host::empty_disk();
  context.variable = [](std::string_view name) { return "/$" + std::string(name); };
  return PathTables(std::move(context));
}

PathTables PathTables::on_this_machine(compile::ProjectContext context) {
  return PathTables(std::move(context));
}

access::Files PathTables::table(const policy::Policy& policy, const policy::Policy& base) {
  const policy::Policy without_files{
      .paths = policy.paths, .defaults = policy.defaults, .conditions = policy.conditions};
  const compile::LaunchTerms every_rule{
      .conditions = policy::Conditions(policy.conditions.size(), policy::Fit::all)};
  access::Files files = compile::file_table(without_files, base, context_, every_rule).files;
  if (context_.disk != &host::empty_disk()) follow_matching_links(files);
  return files;
}

// At a launch, a restriction's glob also covers where each link that it matches leads.
void PathTables::follow_matching_links(access::Files& files) {
  std::vector<access::PathEntry> restrictions;
  std::vector<host::Glob> globs;
  std::vector<std::vector<std::string>*> targets;  // for each of `globs`
  for (const access::PathEntry& entry : files.entries()) {
    if (!entry.pattern.is_glob() || !access::is_written(entry.standing) ||
        entry.decision == access::Decision::allow)
      continue;
    restrictions.push_back(entry);
    const auto [known, is_new] = link_targets_.try_emplace(entry.pattern.text());
    if (!is_new) continue;
    globs.push_back({.root = entry.pattern.root, .components = entry.pattern.globs});
    targets.push_back(&known->second);
  }
  host::expand_globs(*context_.disk, globs,
                     [&](std::size_t index, const std::string& path, FileKind kind) {
                       if (kind == FileKind::link)
                         targets[index]->push_back(host::resolve(*context_.disk, path).path);
                     });
  for (const access::PathEntry& restriction : restrictions) {
    for (const std::string& target : link_targets_.at(restriction.pattern.text())) {
      access::PathEntry alias = restriction;
      alias.pattern = {.root = target};
      alias.unless.clear();
      files.add(std::move(alias));
    }
  }
}

}  // namespace vaultc::lint
