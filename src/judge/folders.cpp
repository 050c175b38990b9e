#include "judge/folders.hpp"

#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::judge {

void Folders::merge(const Folders& other) {
  constexpr std::size_t known_limit = 8;
  may_be_elsewhere = may_be_elsewhere || other.may_be_elsewhere;
  for (const std::string& folder : other.known) {
    if (contains(known, folder)) continue;
    if (known.size() < known_limit) {
      known.push_back(folder);
    } else {
      may_be_elsewhere = true;
    }
  }
}

Folders Folders::entered(const Reading& cd, const std::string& home) const {
  constexpr std::size_t path_limit = 4096;
  const std::vector<const Word*> operands = cd.plain_operands();
  if (operands.empty() && is_listed(cd.path[0]->names, "cd")) return {{home}};
  if (operands.size() != 1 || !operands[0]->is_known() || operands[0]->is("-") ||
      operands[0]->text.starts_with('+') || cd.find("-P -n") != nullptr) {
    return {.may_be_elsewhere = true};
  }
  const std::string& target = operands[0]->text;
  if (is_absolute(target)) return {{normal_path(target, "/")}};
  Folders after{.may_be_elsewhere = may_be_elsewhere};
  for (const std::string& folder : known) {
    after.merge(folder.size() + target.size() < path_limit ? Folders{{normal_path(target, folder)}}
                                                           : Folders{.may_be_elsewhere = true});
  }
  return after;
}

}  // namespace vaultc::judge
