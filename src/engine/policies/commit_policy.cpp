#include "engine/policies/commit_policy.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/policies/policy_search.hpp"
#include "host/git.hpp"
#include "load/commit_storage.hpp"

namespace vaultc::engine {
namespace {

std::string work_tree_for(const Options& options, const compile::ProjectContext& context) {
  std::string start = context.workspace;
  if (!options.policies.empty()) {
    const host::Resolved named = host::locate(options.policies[0]);
    start = named.kind == FileKind::folder ? named.path : std::string(parent_path(named.path));
  }
  const std::optional<std::string> work_tree = host::find_work_tree(host::real_disk(), start);
  if (!work_tree)
    throw Error(ErrorCode::usage, format_text("{} is in no Git work tree", start),
                "give the old policy and the new one instead of --rev");
  return *work_tree;
}

// Anyone may have written the commit, so its links lead nowhere outside it.
load::Discovered named_files_in(const load::CommitStorage& commit, const Options& options) {
  load::Discovered found{.loader = std::make_unique<load::Loader>(options.load)};
  load::Reader reader(commit, {.reach = std::vector{commit.work_tree()}});
  for (const std::string& name : options.policies) {
    if (!reader.exists(name)) continue;
    for (const std::string& file : reader.policy_files(name))
      found.loader->add_file(file, policy::Standing::trusted, reader);
  }
  return found;
}

}  // namespace

load::Discovered find_policy_in_commit(Options options, const compile::ProjectContext& context,
                                       const std::string& revision) {
  const load::CommitStorage commit(host::GitTree(work_tree_for(options, context), revision));
  options.revision.reset();
  options.files = &commit;
  options.load.user_home = context.home;
  options.load.print = load::print_nothing;
  try {
    return options.policies.empty() ? find_policy(options, context)
                                    : named_files_in(commit, options);
  } catch (Error& error) {
    error.diagnostic().message += format_text(" (in {})", shorten(revision));
    throw;
  }
}

}  // namespace vaultc::engine
