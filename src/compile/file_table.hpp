#pragma once

// Path rules and the base profile, with `when`, `~`, `$NAME` and links resolved.

#include <vector>

#include "compile/compile.hpp"

namespace vaultc::compile {

struct FileTable {
  access::Files files;
  access::RuleRef read_only_rule;
  access::RuleRef read_inside_rule;
  std::vector<std::string> granted_links;  // followed on the way to a grant
  std::vector<plan::Watch> protected_links;
};

FileTable file_table(const policy::Policy& policy, const policy::Policy& base, const Site& site,
                     const Launch& launch);

// Judges the path as written and where its links lead; the stricter holds.
access::Ruling judge_path(const access::Files& files, const Site& site, const std::string& path,
                          access::Access access);

}  // namespace vaultc::compile
