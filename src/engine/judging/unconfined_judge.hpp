#pragma once

// The verdict on a command that an `unconfined_rule` lets out. Those rules then count as command
// rules, beside all the others. No sandbox will catch what the text does not show, so the command
// is judged as one that nothing confines: a doubt asks, and so does a hidden path among its words.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "judge/judge.hpp"

namespace vaultc::engine {

class Engine;

class UnconfinedJudge {
 public:
  // Both must outlive this, and this its verdicts.
  UnconfinedJudge(const policy::Policy& policy, const Engine& engine);
  ~UnconfinedJudge();

  // Nothing for what stays in the sandbox.
  std::optional<judge::Verdict> command(std::span<const std::string> words) const;
  std::optional<judge::Verdict> script(std::string_view text) const;

 private:
  struct Parts;

  const judge::Judge& outside_judge() const;
  judge::Verdict conclude(judge::Assessment assessment) const;

  const policy::Policy& policy_;
  const Engine& engine_;
  mutable std::unique_ptr<const Parts> parts_;  // made when first needed
};

// A command of the script that would be let out if it stood alone; empty if there is none.
std::string command_kept_in(const Engine& engine, std::string_view script);

}  // namespace vaultc::engine
