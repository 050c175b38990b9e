#pragma once

// Searches the commands that a rule matches for one with some property, to prove a finding.
//
// Only the words that some pattern mentions can matter, with one word and one option that none
// does. And of a command so far, only how far each pattern has got. So there are finitely many
// cases, and a breadth-first walk meets each once. The property is always put to the real Judge.
// A glob or regular expression stands for more words than can be tried, and the walk has a budget:
// in those cases, finding nothing proves nothing.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::lint {

using Command = std::vector<std::string>;

inline constexpr std::size_t instance_limit = 4096;

// The shortest commands that a pattern matches, at most `limit` of them.
std::vector<Command> instances_of(const policy::Pattern& pattern,
                                  std::size_t limit = instance_limit);

struct Search {
  const policy::CommandRule& rule;
  std::function<bool(const Command&)> is_witness;
  // Other rules that can bear on the property.
  std::function<bool(const policy::CommandRule&)> matters;
  // Those that rule the property out wherever they match.
  std::function<bool(const policy::CommandRule&)> settles;
  bool wants_all = false;  // of the shortest instances that are witnesses
};

struct Witnesses {
  std::vector<Command> found;
  bool is_certain = true;  // that there is none, if none was found
};

class CommandSpace {
 public:
  void add(const policy::Policy& policy);
  Witnesses search(const Search& search);

 private:
  bool is_settled(const Search& search, const Command& instance) const;
  void walk(const Search& search, const std::string& program, Witnesses& result);

  // By program, and by program and second word. The key is empty for rules on any program.
  std::map<std::string, std::vector<const policy::CommandRule*>> by_program_;
  std::multimap<std::pair<std::string, std::string>, const policy::CommandRule*> by_start_;
  std::size_t budget_ = 20'000'000;
};

}  // namespace vaultc::lint
