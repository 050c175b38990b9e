#include "judge/rule_index.hpp"

#include "programs/only_reading.hpp"

namespace vaultc::judge {
namespace {

using policy::CommandRule;
using policy::Decision;
using policy::Element;
using policy::Pattern;
using programs::Invocation;
using programs::is_only_reading_mark;
using programs::program_key;

constexpr std::size_t pair_limit = 256;

std::uint32_t hash_pair(std::string_view key, std::string_view next = {}) {
  const std::hash<std::string_view> hash;
  return static_cast<std::uint32_t>(hash(key) * 31 + hash(next));
}

bool is_plain(const Element& element) {
  return element.kind == Element::Kind::one_of && element.wildcards.empty();
}

}  // namespace

RuleIndex::RuleIndex(const std::vector<CommandRule>& rules) {
  by_hash_.reserve(rules.size());
  for (std::uint32_t index = 0; index < rules.size(); ++index) {
    const Pattern& pattern = rules[index].pattern;
    const std::vector<Element>& elements = pattern.elements;
    if (!is_plain(elements[0])) {
      for_any_program_.push_back(index);
      continue;
    }
    const bool by_next = rules[index].decision == Decision::allow && !pattern.ignore_case &&
                         elements.size() > 1 && is_plain(elements[1]) &&
                         !is_only_reading_mark(elements[1]) &&
                         elements[0].literals.size() * elements[1].literals.size() <= pair_limit;
    for (const std::string& program : elements[0].literals) {
      const std::string key = program_key(program);
      if (!by_next) {
        by_hash_.emplace_back(hash_pair(key), index);
        continue;
      }
      for (const std::string& next : elements[1].literals)
        by_hash_.emplace_back(hash_pair(key, next), index);
    }
  }
  std::ranges::sort(by_hash_);
}

std::vector<std::uint32_t> RuleIndex::candidates(
    std::string_view key, std::initializer_list<std::string_view> next_words) const {
  std::vector<std::uint32_t> found = for_any_program_;
  const auto add = [&](std::uint32_t hash) {
    for (auto at = std::ranges::lower_bound(by_hash_, std::pair(hash, 0U));
         at != by_hash_.end() && at->first == hash; ++at)
      found.push_back(at->second);
  };
  add(hash_pair(key));
  for (const std::string_view next : next_words) {
    if (!next.empty()) add(hash_pair(key, next));
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<std::uint32_t> RuleIndex::candidates(const Invocation& invocation) const {
  const auto word = [&](std::size_t at) {
    return at < invocation.words().size() ? std::string_view(invocation.words()[at].text) : "";
  };
  return candidates(invocation.key(), {word(1), word(invocation.first_argument())});
}

}  // namespace vaultc::judge
