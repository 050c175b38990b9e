#pragma once

// Git will not check out a folder named `.git`, but it will check out a bare repository under any
// other name, config and all. `git status` in that folder then runs the `core.fsmonitor` of
// whoever committed it. This finds the Git commands that would come upon one.

#include <map>
#include <optional>
#include <string>

#include "judge/trace.hpp"
#include "judge/verdict.hpp"

namespace vaultc::judge {

class BareRepositories {
 public:
  // `surroundings` must outlive this.
  BareRepositories(const Surroundings& surroundings, Decision command_default)
      : surroundings_(surroundings), allows_any_program_(command_default == Decision::allow) {}

  // `verdict` is that of `trace`.
  void add_reasons(Verdict& verdict, const Trace& trace) const;

 private:
  using Answers = std::map<std::string, std::optional<std::string>>;

  std::optional<std::string> risk_of(const Layer& git, const Trace& trace, Answers& answers) const;
  std::optional<std::string> found_from(const std::string& start) const;
  bool is_embedded(const std::string& folder) const;
  bool workspace_may_hold_one() const;

  const Surroundings& surroundings_;
  bool allows_any_program_;
  mutable std::optional<bool> workspace_may_hold_one_;  // a search, so it is made once
};

}  // namespace vaultc::judge
