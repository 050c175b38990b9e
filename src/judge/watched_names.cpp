#include "judge/watched_names.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "programs/program.hpp"

namespace vaultc::judge {

void WatchedNames::add(const policy::CommandRule& rule) {
  const policy::Element& program = rule.pattern.elements[0];
  cares_for_folders_ |= program.kind != policy::Element::Kind::one_of;
  for (const std::string& name : program.literals) keys_.insert(programs::program_key(name));
  for (const policy::Wildcard& wildcard : program.wildcards) {
    // Such as `mkfs.*`.
    const bool is_for_names = wildcard.kind() == policy::Wildcard::Kind::glob &&
                              is_letter(wildcard.text().c_str()[0]) &&
                              !contains(wildcard.text(), '/');
    if (is_for_names) globs_.push_back(&wildcard);
    cares_for_folders_ |= !is_for_names;
  }
}

bool WatchedNames::has(std::string_view path, const std::string& key) const {
  const auto matches = [&](const policy::Wildcard* glob) {
    return glob->matches(path) || glob->matches(base_name(path)) || glob->matches(key);
  };
  return cares_for_folders_ || keys_.contains(key) || std::ranges::any_of(globs_, matches);
}

}  // namespace vaultc::judge
