#pragma once

// Judging runs one way, with plain data between its stages:
//
//   script > trace > commands and doubts > assess > Assessment > conclude > Verdict
//
// Between the last two the caller rules on the assessment's paths, under its conditions.

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "judge/paths.hpp"
#include "judge/surroundings.hpp"
#include "judge/trace.hpp"
#include "judge/verdict.hpp"
#include "policy/policy.hpp"

namespace vaultc::judge {

using policy::Policy;

// All that can be decided without ruling on a path.
struct Assessment {
  Verdict so_far;  // its `conditions` are final
  PathUses paths;
  // If a `when` grants one of these, judge again with `bystanders_name_a_grant`.
  std::vector<std::string> bystanders_paths;
};

// Building one indexes the policy, which must outlive it and its verdicts.
class Judge {
 public:
  Judge(const Policy& policy, Surroundings surroundings);
  ~Judge();

  Assessment assess_command(std::span<const std::string> words,
                            const Circumstances& circumstances = {}) const;
  Assessment assess_script(std::string_view text, const Circumstances& circumstances = {}) const;

  // For callers that do not judge paths.
  Verdict command(std::span<const std::string> words) const;
  Verdict script(std::string_view text) const;

 private:
  struct Parts;

  Assessment assess(const Trace& trace, const Circumstances& circumstances) const;

  std::unique_ptr<const Parts> parts_;
};

// `answers` are to `assessment.paths.questions`, in order. One that is missing is a prompt.
Verdict conclude(Assessment assessment, std::span<const PathAnswer> answers);

// Whether some reading of `words` meets `rule` and none of its `unless`: the test of `match`.
bool matches_some_reading(const CommandRule& rule, std::span<const std::string> words,
                          const Policy& policy);

}  // namespace vaultc::judge
