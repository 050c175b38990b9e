#pragma once

// Gives a whole verdict: has the Judge assess a command, rules on the paths that it names, and has
// the Judge conclude.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/judging/unconfined_judge.hpp"
#include "exec/common/executor.hpp"
#include "judge/judge.hpp"

namespace vaultc::engine {

class Engine;

class WholeJudge {
 public:
  // `policy` is the engine's, or differs from it only in its command rules. Both must outlive this.
  WholeJudge(const policy::Policy& policy, const Engine& engine);

  // As for a launch, if the engine's options say `supervised`.
  judge::Verdict command(std::span<const std::string> words) const;
  judge::Verdict script(std::string_view text) const;

  // For a launch on this machine, less what is `withheld`.
  judge::Verdict command(std::span<const std::string> words, const exec::Withheld& withheld) const;
  judge::Verdict script(std::string_view text, const exec::Withheld& withheld) const;

 private:
  using Assess = std::function<judge::Assessment(const judge::Circumstances&)>;

  // With no `withheld`, no supervisor is counted on.
  judge::Verdict decide(const Assess& assess, const exec::Withheld* withheld) const;
  judge::Verdict decide_under(const Assess& assess, judge::Circumstances circumstances) const;
  judge::Verdict conclude(judge::Assessment assessment) const;
  judge::PathAnswer answer(const judge::PathQuestion& question,
                           const policy::Conditions& conditions) const;

  const Engine& engine_;
  UnconfinedJudge unconfined_;
  judge::Judge judge_;
  mutable std::optional<exec::Supervision> supervision_;  // with nothing withheld
};

}  // namespace vaultc::engine
