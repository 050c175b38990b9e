#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "access/files.hpp"
#include "judge/verdict.hpp"
#include "policy/policy.hpp"
#include "programs/program.hpp"

namespace vaultc::judge {

using policy::Policy;
using programs::Programs;

struct Court;

// Where commands would run.
struct Surroundings {
  std::string workspace;
  std::string working_folder;
  std::string home;
  // Judges an absolute path against the path rules and the base profile, following links. A
  // refusal with no rules means "outside what the sandbox grants". Unset, paths are not judged.
  std::function<access::Ruling(const std::string& path, access::Access, const Conditions&)> paths;
  // Nothing will confine the command, so an operand that names a hidden path must prompt.
  bool unconfined = false;
};

// Decides commands. Building one indexes the policy, which must outlive it and its verdicts.
class Judge {
 public:
  Judge(const Policy& policy, const Programs& programs, Surroundings surroundings);
  ~Judge();

  Verdict command(std::span<const std::string> words) const;
  Verdict script(std::string_view text) const;

 private:
  std::unique_ptr<Court> court_;
};

// Whether some reading of `words` meets `rule` and none of its `unless`: the test of `match`.
bool matches_some_reading(const CommandRule& rule, std::span<const std::string> words,
                          const Policy& policy, const Programs& programs);

}  // namespace vaultc::judge
