#pragma once

// The way forward from a refusal: a function of `@std` where one fits the command, else the
// narrowest rule that will still hold next time, else nothing.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/advice/path_kinds.hpp"
#include "engine/session/widening.hpp"
#include "host/environment.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

struct Advice {
  enum class Weight : std::uint8_t {
    probe,     // programs try this in passing, and do without
    doubtful,  // most often a probe, so it matters only if the command fails
    refusal,
  };

  Weight weight = Weight::refusal;
  std::string reason;
  std::string remedy;                  // one line to add to the policy; empty if nothing should be
  std::string group;                   // refusals that share it need only one mention
  std::optional<Allowance> allowance;  // what would permit it for a session
};

class Adviser {
 public:
  Adviser(const plan::Plan& plan, const host::Environment& environment);

  Advice on(const plan::PathRefused& refused) const;
  Advice on(const plan::CallRefused& refused) const;
  Advice on(const plan::HostRefused& refused) const;

 private:
  // Whether the command names one of `programs`, and after it one of `verbs`, if there are any.
  bool runs(std::string_view programs, std::string_view verbs = {}) const;
  Advice::Weight weight_of(const plan::PathRefused& refused) const;
  // The call of an `@std` function that permits it; empty if there is none.
  std::string library_remedy(const plan::PathRefused& refused) const;
  std::string git_remedy(const plan::PathRefused& refused) const;
  Advice on_restricted(const plan::PathRefused& refused) const;
  Advice on_ungranted(const plan::PathRefused& refused) const;
  std::optional<Allowance> allowance_for(const plan::PathRefused& refused) const;
  std::optional<Allowance> allowance_for(const plan::HostRefused& refused) const;
  std::uint16_t likely_port(const access::Endpoint& subject) const;
  bool is_git_over_ssh(const access::Endpoint& subject) const;
  bool is_in_passing(const std::string& host) const;
  // Those that the user's settings name, if the command tried this host for want of them.
  std::vector<std::string> registries_missed_for(const std::string& name) const;
  // The path as a rule would name it, quoted.
  std::string quoted(const std::string& path) const;
  std::string grant_of(const std::string& path, access::Access access) const;

  const plan::Plan& plan_;
  PathKinds kinds_;
  std::string ssh_agent_;
  std::vector<std::string> words_;  // of the command, and of any script in it
};

// For what a whole agent was refused itself. Its sandbox is made once, so no allowance reaches it,
// and a rule for it must not reach its commands.
Advice for_agent_itself(Advice advice, const std::string& name);

// The call of a rule, with `when = WORDS` as its last argument.
std::string with_condition(std::string call, const std::vector<std::string>& words);

// One line that loads `function` from the `@std` module, and calls it.
std::string library_call(std::string_view module, std::string_view function,
                         std::string_view arguments = {});

}  // namespace vaultc::engine
