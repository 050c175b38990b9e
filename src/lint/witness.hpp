#pragma once

// Searches the commands that a rule matches for one with some property, to prove a finding.
//
// Only the words that some pattern mentions can matter, with one word and one option that none
// does. And of a command so far, only how far each pattern has got. So there are finitely many
// cases, and a breadth-first walk meets each once. The property is always put to the real Judge.
// A glob, a regular expression or `--only-reading` stands for more words than can be tried, and the
// walk has a budget: in those cases, finding nothing proves nothing.
//
// A rule that is at least as strict as the searched one can only hide a witness, never make one.
// So the walk leaves out each such rule that needs a word which no other brings in.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lint/quick_judge.hpp"
#include "lint/sieve.hpp"
#include "policy/policy.hpp"

namespace vaultc::lint {

inline constexpr std::size_t instance_limit = 4096;

// Whether it has only literal words and alternatives of them.
bool is_literal(const policy::Element& element);
bool is_literal(const policy::Pattern& pattern);

// The shortest commands that a pattern matches, at most `limit` of them.
std::vector<Command> instances_of(const policy::Pattern& pattern,
                                  std::size_t limit = instance_limit);

// How far a search goes where none of the rule's shortest instances is a witness.
enum class Depth : std::uint8_t {
  instances,  // no further: the caller knows that no longer command matters
  proof,      // only while it can still prove that there is no witness
  any,
};

struct Search {
  const policy::CommandRule& rule;
  std::function<bool(const Command&)> is_witness;
  // Other rules that can bear on the property.
  std::function<bool(const policy::CommandRule&)> matters;
  // Those that rule the property out wherever they match.
  std::function<bool(const policy::CommandRule&)> settles;
  Depth depth = Depth::any;
  bool needs_milder_rules = false;  // whether any of those can matter
  bool wants_all = false;           // of the shortest instances that are witnesses
};

struct Witnesses {
  std::vector<Command> found;
  bool is_certain = true;  // that there is none, if none was found
};

// A pattern whose progress a walk follows.
struct Tracked {
  const policy::Pattern* pattern = nullptr;
  bool is_loose = false;  // matched by any reading, as a restriction is
};

class CommandSpace {
 public:
  // `home` is what `~` means.
  explicit CommandSpace(std::string home) : home_(std::move(home)) {}

  // Every rule is added before the first search.
  void add(const policy::CommandRule& rule) { ungrouped_.push_back(&rule); }
  Witnesses search(const Search& search);

 private:
  using Rules = std::vector<const policy::CommandRule*>;

  // The rules on one program.
  struct Group {
    Rules rules;
    std::map<policy::Decision, Rules> by_decision;
    std::optional<Sieve> sieve;  // made when it is first needed
  };
  struct Scope;

  void group_rules();
  Rules candidates(Group& group, const Command& words);
  bool is_settled(const Search& search, const Command& instance);
  // Nothing if the budget runs out.
  std::optional<Scope> scope_of(const Search& search, const std::string& program);
  void walk(const Search& search, const std::string& program, Witnesses& result);
  bool spend(std::size_t cost);

  std::string home_;
  Rules ungrouped_;                          // most searches end before they need another rule
  std::map<std::string, Group> by_program_;  // the key is empty for rules on any program
  std::size_t budget_ = 20'000'000;          // each rule adds to it
};

}  // namespace vaultc::lint
