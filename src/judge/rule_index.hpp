#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "policy/policy.hpp"
#include "programs/invocation.hpp"

namespace vaultc::judge {

// Finds the few command rules that could match: by program, and most by their next word too.
class RuleIndex {
 public:
  explicit RuleIndex(const std::vector<policy::CommandRule>& rules);

  // Indices into the rules, in order.
  std::vector<std::uint32_t> candidates(const programs::Invocation& invocation) const;
  std::vector<std::uint32_t> candidates(std::string_view key,
                                        std::initializer_list<std::string_view> next_words) const;

 private:
  using Entries = std::vector<std::pair<std::uint32_t, std::uint32_t>>;  // sorted: a hash, a rule

  void add_restrictions_by_word(const programs::Invocation& invocation,
                                std::vector<std::uint32_t>& found) const;

  Entries by_hash_;
  // Restrictions whose second word a command must have somewhere: by program, and by both.
  Entries needing_a_word_;
  Entries by_needed_word_;
  std::vector<std::uint32_t> for_any_program_;
};

}  // namespace vaultc::judge
