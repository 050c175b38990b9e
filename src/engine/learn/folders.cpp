#include "engine/learn/folders.hpp"

#include "base/glob.hpp"
#include "engine/advice/path_kinds.hpp"

namespace vaultc::engine {
namespace {

using access::Access;

// A grant makes a missing path as a folder, and only if it has no wildcard in it.
constexpr std::string_view make_it_first =
    "a rule can name this only once it exists; make it, and learn again";

class FolderFinder {
 public:
  FolderFinder(const Engine& engine, Withheld& withheld)
      : context_(engine.context()),
        ssh_agent_(engine.options().environment.value("SSH_AUTH_SOCK").value_or("")),
        kinds_({.workspace = context_.workspace, .home = context_.home},
               engine.options().environment),
        withheld_(withheld) {}

  void add(const PathNeed& need) {
    const Access access = need.access == Access::execute ? Access::read : need.access;
    const bool is_as_it_stands = need.is_as_granted || access == Access::connect;
    const std::string target = is_as_it_stands ? need.path : target_for(need.path, access);
    if (const std::string_view objection = objection_to(need, target); !objection.empty()) {
      withheld_[std::string(objection)].insert(use_of_path(need.access, need.path, context_.home));
      return;
    }
    const auto [known, is_new] =
        grants_.try_emplace({is_as_it_stands ? target : group_of(target), access}, target);
    while (!is_within(target, known->second))
      known->second = std::string(parent_path(known->second));
  }

  std::vector<FolderGrant> grants() const {
    std::vector<FolderGrant> all;
    for (const auto& [group, path] : grants_) all.push_back({.path = path, .access = group.second});
    return all;
  }

 private:
  std::string target_for(const std::string& path, Access access) const {
    if (kinds_.is_wide(path)) return path;
    // The system's folders are shared by all, so only a package's own is named.
    if (access == Access::read && kinds_.is_the_systems(path) && !is_within(path, "/opt"))
      return path;
    const std::string folder = kinds_.lasting_folder(path);
    return access == Access::write && kinds_.runs_later(folder) ? path : folder;
  }

  // Paths in one group share a rule. A tool's own folder is one. Elsewhere, as in `~/src`, each
  // folder one step down is, since that is most likely somebody's project.
  std::string group_of(const std::string& target) const {
    std::string_view top = target;
    std::string_view beneath_top = target;
    while (!kinds_.is_wide(parent_path(top))) beneath_top = std::exchange(top, parent_path(top));
    return kinds_.is_the_systems(target) && !is_within(target, "/opt") ? target
           : is_within(top, "/opt")                                    ? std::string(top)
                                                                       : std::string(beneath_top);
  }

  std::string_view objection_to(const PathNeed& need, const std::string& target) const {
    if (need.path == ssh_agent_) return "the SSH agent would let a command use your keys";
    if (kinds_.is_wide(target)) return "this folder is too wide to grant";
    if (need.access != Access::write || need.is_as_granted) return {};
    if (kinds_.is_the_systems(need.path)) return "it belongs to the system";
    if (kinds_.runs_later(need.path)) return "what is there runs outside the sandbox";
    const bool is_missing = context_.disk->status(target).kind == FileKind::missing;
    if (is_missing && has_wildcard(target)) return make_it_first;
    if (target != need.path) return {};
    // Its folder is wide, so the rule would have to name it alone.
    if (is_passing_name(base_name(target)))
      return "its name does not last, and the folder that holds it is too wide to grant";
    const bool is_file = need.kind != FileKind::folder && need.kind != FileKind::missing;
    return is_missing && is_file ? make_it_first : "";
  }

  const compile::ProjectContext& context_;
  std::string ssh_agent_;
  PathKinds kinds_;
  Withheld& withheld_;
  std::map<std::pair<std::string, Access>, std::string> grants_;  // by group
};

}  // namespace

std::vector<FolderGrant> folders_for(const std::vector<PathNeed>& needs, const Engine& engine,
                                     Withheld& withheld) {
  FolderFinder finder(engine, withheld);
  for (const PathNeed& need : needs) finder.add(need);
  return finder.grants();
}

}  // namespace vaultc::engine
