#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"

namespace vaultc::access {

struct VariableEntry {
  std::string name;  // a glob; a protection's is in lower case and ignores case
  Decision decision = Decision::allow;
  Standing standing = Standing::trusted;
  RuleRef rule;
};

// Which environment variables a command receives. Where no entry matches, it does.
struct Variables {
  std::vector<VariableEntry> entries;

  // A protection yields only to a trusted allow that spells the whole name.
  Ruling decide(std::string_view name) const;
  // The "NAME=value" entries that the command receives.
  std::vector<std::string> filter(std::vector<std::string> environment) const;
};

}  // namespace vaultc::access
