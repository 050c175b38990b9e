#pragma once

// Which functions of `@std` would meet a command's needs. Each is called on trial, and its rules
// are put to the command, so that nothing here repeats what the standard library knows.

#include <set>
#include <string>

#include "engine/learn/proposal.hpp"

namespace vaultc::engine {

class LibraryFit {
 public:
  explicit LibraryFit(const Engine& engine) : engine_(engine) {}

  // Takes from `needs` what a function meets.
  void meet(CommandNeeds& needs);
  void add_to(Proposal& proposal) const;

 private:
  struct Use {
    std::set<std::string> registries;
    std::string example;
    bool has_uncontacted_host = false;
  };

  const Engine& engine_;
  std::map<std::size_t, Use> uses_;  // by the function's place in the table
};

// How a script meets `policy`'s conditions, counting only those that all of it meets: any other
// grant would have to ask first.
policy::Conditions conditions_met_wholly(const policy::Policy& policy, const std::string& script,
                                         const Engine& engine);

}  // namespace vaultc::engine
