#pragma once

// Gives a whole verdict: has the Judge assess a command, rules on the paths that it names, and has
// the Judge conclude.

#include <span>
#include <string>
#include <string_view>

#include "engine/unconfined_judge.hpp"
#include "judge/judge.hpp"

namespace vaultc::engine {

class Engine;

class WholeJudge {
 public:
  // `policy` is the engine's, or differs from it only in its command rules. Both must outlive this.
  WholeJudge(const policy::Policy& policy, const Engine& engine);

  judge::Verdict command(std::span<const std::string> words) const;
  judge::Verdict script(std::string_view text) const;

 private:
  judge::Verdict conclude(judge::Assessment assessment) const;
  judge::PathAnswer answer(const judge::PathQuestion& question,
                           const policy::Conditions& conditions) const;

  const Engine& engine_;
  UnconfinedJudge unconfined_;
  judge::Judge judge_;
};

}  // namespace vaultc::engine
