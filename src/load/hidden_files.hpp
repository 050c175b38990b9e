#pragma once

// What a project's policy may not make vaultc read. A policy can print what it loads, and an error
// quotes it, so reading a hidden file would hand it to whoever wrote the policy.
//
// Most projects read only `rules.star` and `.vault/`, and a hook runs before every command. So each
// table is made only when a question needs it.

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "host/disk.hpp"
#include "policy/policy.hpp"

namespace vaultc::load {

// Makes the table of a policy's path rules over the base profile, for one workspace.
using TableMaker =
    std::function<access::Files(const policy::Policy& policy, const std::string& workspace)>;

class HiddenFiles {
 public:
  // `disk` is where the tables' paths lie.
  HiddenFiles(TableMaker make_table, const host::Disk& disk);

  // Also hides what `policy` and the base profile hide in `workspace`, apart from `exempt`.
  void add(const policy::Policy& policy, const std::string& workspace,
           std::set<std::string> exempt = {});

  struct Request {
    std::string written;  // absolute and normal, with its links still in it
    host::Resolved found;
    bool is_usual = false;  // a project's own policy file, under its own name
  };

  // The rule that forbids reading the file or folder, or asks first; null if there is none.
  access::RuleRef rule_hiding(const Request& request);

 private:
  struct Layer {
    policy::Policy policy;  // its path rules alone
    std::string workspace;
    std::set<std::string> exempt;
    std::optional<access::Files> table;
  };

  access::RuleRef rule_hiding_another_name(const access::Files& table, const std::string& path,
                                           const host::FileStatus& file) const;

  TableMaker make_table_;
  const host::Disk& disk_;
  std::vector<Layer> layers_;
};

}  // namespace vaultc::load
