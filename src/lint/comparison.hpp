#pragma once

// What the two halves of `diff` share.

#include <set>
#include <unordered_map>

#include "judge/judge.hpp"
#include "lint/diff.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {

// A Judge that looks at no disk.
judge::Judge plain_judge(const policy::Policy& policy, const compile::Site& site);

struct Comparison {
  const policy::Policy& before;
  const policy::Policy& after;
  const compile::Site& site;
  judge::Judge judge_before = plain_judge(before, site);
  judge::Judge judge_after = plain_judge(after, site);
  Difference difference;
  std::set<std::string> noted;

  // True if the decisions differ.
  bool note(const std::string& kind, const std::string& subject, const Command& argv,
            policy::Decision old_decision, policy::Decision new_decision);
  void doubt(const policy::Rule& rule, const std::string& summary);

  // The rules of one kind that only one side has. `text` gives a rule's meaning.
  template <typename Rule, typename Text>
  std::vector<std::pair<const Rule*, const policy::Policy*>> changed(
      std::vector<Rule> policy::Policy::*rules, const Text& text) const {
    std::unordered_map<std::string, std::pair<const Rule*, const policy::Policy*>> sides;
    std::vector<const std::pair<const Rule*, const policy::Policy*>*> order;
    for (const policy::Policy* side : {&before, &after}) {
      for (const Rule& rule : side->*rules) {
        const auto [entry, is_new] = sides.try_emplace(text(rule, *side), &rule, side);
        if (is_new) order.push_back(&entry->second);
        if (entry->second.second != side) entry->second.first = nullptr;
      }
    }
    std::vector<std::pair<const Rule*, const policy::Policy*>> found;
    for (const auto* entry : order) {
      if (entry->first != nullptr) found.push_back(*entry);
    }
    return found;
  }
};

// In diff_sandbox.cpp: hosts, paths, variables, system calls and the sandbox's defaults.
void compare_sandboxes(Comparison& comparison);

}  // namespace vaultc::lint
