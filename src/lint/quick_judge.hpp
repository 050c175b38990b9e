#pragma once

// Decides commands as the Judge does, at a cost that does not grow with the policy.
//
// The Judge tries each restriction on a program, and each `when`, for every command. That suits one
// command, but not one for every rule. So where such rules are many, a command goes to a Judge that
// has only the rules which the Sieve finds for it. Two traps show when that is not enough: a
// restriction that only a command with an unknown word can meet, and a rule against every host. A
// command that springs one, or that a shell could expand, is put to the whole policy.

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compile/project_context.hpp"
#include "judge/judge.hpp"
#include "lint/sieve.hpp"

namespace vaultc::lint {

using Command = std::vector<std::string>;
// The conditions that a command meets, as indices into `Policy::conditions`, and how it does.
using Fits = std::vector<std::pair<std::size_t, policy::Fit>>;

// A Judge that looks at no disk.
judge::Judge plain_judge(const policy::Policy& policy, const compile::ProjectContext& context);

// For each command rule, the one that stands for all that say the same: the standard library's if
// there is one, else the first.
std::vector<const policy::CommandRule*> originals_of(const policy::Policy& policy);

class QuickJudge {
 public:
  QuickJudge(const policy::Policy& policy, const compile::ProjectContext& context);

  // Whether rules are sieved. If so, a verdict names only the original of a repeated rule.
  bool is_sieving() const { return sieve_.has_value(); }

  // Its `conditions` are not to be used; `fits` has them.
  judge::Verdict verdict(const Command& command) { return answer(command).verdict; }
  policy::Decision decide(const Command& command) { return verdict(command).decision; }
  Fits fits(const Command& command) { return answer(command).fits; }

 private:
  struct Answer {
    judge::Verdict verdict;
    Fits fits;
  };

  Answer answer(const Command& command);
  std::optional<Answer> answer_from_few_rules(Sieve& sieve, const Command& command);

  const policy::Policy& policy_;
  const compile::ProjectContext& context_;
  judge::Judge whole_;
  std::vector<const policy::CommandRule*> rules_;  // the Sieve has these, then the conditions
  std::optional<Sieve> sieve_;
  policy::Policy few_;
};

}  // namespace vaultc::lint
