#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "policy/policy.hpp"
#include "programs/invocation.hpp"

namespace vaultc::judge {

// Finds the few command rules that could match: by program, and allows by their next word too.
class RuleIndex {
 public:
  explicit RuleIndex(const std::vector<policy::CommandRule>& rules);

  // Indices into the rules, in order.
  std::vector<std::uint32_t> candidates(const programs::Invocation& invocation) const;
  std::vector<std::uint32_t> candidates(std::string_view key,
                                        std::initializer_list<std::string_view> next_words) const;

 private:
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_hash_;  // sorted
  std::vector<std::uint32_t> for_any_program_;
};

}  // namespace vaultc::judge
