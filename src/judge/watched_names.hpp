#pragma once

// Most of what a build starts is named by no rule and wraps nothing. This tells so from the name
// alone, which spares the supervisor reading its arguments.

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::judge {

class WatchedNames {
 public:
  // `rule` must outlive this.
  void add(const policy::CommandRule& rule);

  // False only if no added rule can match a program that is started by this path, whatever its
  // arguments and whichever folder it is really in.
  bool has(std::string_view path, const std::string& key) const;
  // Whether a program's folder can make a difference.
  bool cares_for_folders() const { return cares_for_folders_; }

 private:
  std::unordered_set<std::string> keys_;
  std::vector<const policy::Wildcard*> globs_;
  bool cares_for_folders_ = false;
};

}  // namespace vaultc::judge
