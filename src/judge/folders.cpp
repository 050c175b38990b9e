#include "judge/folders.hpp"

#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::judge {
namespace {

constexpr std::size_t known_limit = 8;  // at one point of a script
constexpr std::size_t folder_count_limit = 10'000;
constexpr std::ptrdiff_t folder_depth_limit = 64;

}  // namespace

void Folders::merge(const Folders& other) {
  may_be_elsewhere = may_be_elsewhere || other.may_be_elsewhere;
  for (const FolderId folder : other.known) {
    if (contains(known, folder)) continue;
    if (known.size() < known_limit) {
      known.push_back(folder);
    } else {
      may_be_elsewhere = true;
    }
  }
}

Folders FolderTable::only(std::string path) {
  if (const auto found = ids_.find(path); found != ids_.end()) return {.known = {found->second}};
  if (paths_.size() == folder_count_limit) return {.may_be_elsewhere = true};
  const auto id = static_cast<FolderId>(paths_.size());
  ids_.emplace(path, id);
  paths_.push_back(std::move(path));
  return {.known = {id}};
}

Folders FolderTable::beneath(const std::string& folder, const std::string& target) {
  if (folder.size() + target.size() >= path_size_limit) return {.may_be_elsewhere = true};
  std::string path = normal_path(target, folder);
  if (std::ranges::count(path, '/') > folder_depth_limit) return {.may_be_elsewhere = true};
  return only(std::move(path));
}

Folders FolderTable::entered(const Folders& from, const programs::Reading& cd,
                             const std::string& home) {
  const std::vector<const shell::Word*> operands = cd.plain_operands();
  if (operands.empty() && is_listed(cd.path[0]->names, "cd")) return only(home);
  if (operands.size() != 1 || !operands[0]->is_known() || operands[0]->is("-") ||
      operands[0]->text.starts_with('+') || cd.find("-P -n") != nullptr) {
    return {.may_be_elsewhere = true};
  }
  const std::string& target = operands[0]->text;
  if (is_absolute(target)) return beneath("/", target);
  Folders after{.may_be_elsewhere = from.may_be_elsewhere};
  for (const FolderId folder : from.known) after.merge(beneath(paths_[folder], target));
  return after;
}

}  // namespace vaultc::judge
