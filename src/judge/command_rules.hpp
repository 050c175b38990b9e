#pragma once

// The command rules that one program and its arguments meet. This knows nothing of shells or
// wrappers, so it serves as well for the bare words of a program as it starts.

#include <span>
#include <string>
#include <vector>

#include "judge/rule_index.hpp"

namespace vaultc::judge {

struct RuleMatch {
  const policy::CommandRule* rule = nullptr;
  programs::Match match = programs::Match::certain;  // never `no`
};

class CommandRules {
 public:
  // `policy` must outlive this. `home` is what `~` means in a pattern.
  CommandRules(const policy::Policy& policy, std::string home);

  // In the order of the rules. Nothing matches "as written" where `is_tainted`: no allow, and no
  // exception to a restriction.
  std::vector<RuleMatch> matching(const programs::Invocation& invocation, bool is_tainted,
                                  const programs::Checkout* checkout = nullptr) const;
  // Only the restrictions, or only those of them that have `children`.
  std::vector<RuleMatch> restricting(const programs::Invocation& invocation, bool only_children,
                                     const programs::Checkout* checkout) const;
  // Those that spell out the assignments too, such as ["NODE_ENV=test", "npm", "test"].
  std::vector<RuleMatch> spelling(std::span<const shell::Assignment> assignments,
                                  programs::Words words, bool is_tainted) const;

  // Whether a `checkout` can make a difference.
  bool ask_about_pushes() const { return ask_about_pushes_; }

 private:
  programs::Match meets(const policy::CommandRule& restriction,
                        const programs::Invocation& invocation, bool is_tainted,
                        const programs::Checkout* checkout) const;
  bool is_taken_from_allow(const policy::Pattern& exception,
                           const programs::Invocation& invocation) const;

  const policy::Policy& policy_;
  std::string home_;
  RuleIndex index_;
  bool ask_about_pushes_;
};

}  // namespace vaultc::judge
