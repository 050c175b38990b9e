#include "judge/rule_index.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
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
// Among so few, looking at each restriction costs less than sorting them by word.
constexpr std::size_t few_rules = 100;

std::uint32_t hash_pair(std::string_view key, std::string_view next = {}) {
  const std::hash<std::string_view> hash;
  return static_cast<std::uint32_t>(hash(key) * 31 + hash(next));
}

bool is_plain(const Element& element) {
  return element.kind == Element::Kind::one_of && element.wildcards.empty();
}

// Whether a command meets the restriction only if it has one of these words, as it is or as the
// end of a path. That is so unless the program has other names for the word.
bool needs_its_second_word(const Pattern& pattern, const std::string& key) {
  if (pattern.ignore_case || pattern.elements.size() < 2 || !is_plain(pattern.elements[1]))
    return false;
  const programs::Program* program = programs::find_program(key);
  const auto is_bare = [&](const std::string& word) {
    if (word.empty() || !is_name_character(word[0]) || contains(word, '/')) return false;
    if (program == nullptr) return true;
    const auto mentions_it = [&](const programs::Rewrite& rewrite) {
      return is_listed(rewrite.to, word);
    };
    return program->kinds.empty() && program->command(word) == nullptr &&
           std::ranges::none_of(program->also_runs, mentions_it);
  };
  return std::ranges::all_of(pattern.elements[1].literals, is_bare);
}

using Entry = std::pair<std::uint32_t, std::uint32_t>;

std::span<const Entry> rules_under(const std::vector<Entry>& entries, std::uint32_t hash) {
  return {std::ranges::lower_bound(entries, hash, {}, &Entry::first),
          std::ranges::upper_bound(entries, hash, {}, &Entry::first)};
}

void sort_without_repeats(std::vector<std::uint32_t>& found) {
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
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
      if (rules.size() > few_rules && rules[index].decision != Decision::allow &&
          !contains(program, '=') && needs_its_second_word(pattern, key) &&
          elements[0].literals.size() * elements[1].literals.size() <= pair_limit) {
        needing_a_word_.emplace_back(hash_pair(key), index);
        for (const std::string& next : elements[1].literals)
          by_needed_word_.emplace_back(hash_pair(key, next), index);
        continue;
      }
      if (!by_next) {
        by_hash_.emplace_back(hash_pair(key), index);
        continue;
      }
      for (const std::string& next : elements[1].literals)
        by_hash_.emplace_back(hash_pair(key, next), index);
    }
  }
  for (Entries* entries : {&by_hash_, &needing_a_word_, &by_needed_word_})
    std::ranges::sort(*entries);
}

void RuleIndex::add_restrictions_by_word(const Invocation& invocation,
                                         std::vector<std::uint32_t>& found) const {
  const auto all = rules_under(needing_a_word_, hash_pair(invocation.key()));
  if (all.empty()) return;
  const auto may_be_any_word = [](const shell::Word& word) { return !word.is_known(); };
  if (std::ranges::any_of(invocation.words(), may_be_any_word) ||
      std::ranges::any_of(invocation.readings(), &programs::Reading::may_be_anything)) {
    for (const auto& [hash, rule] : all) found.push_back(rule);
  } else {
    for (const shell::Word& word : invocation.words().subspan(1)) {
      const std::string path = contains(word.text, '/') ? normal_path(word.text, "/") : word.text;
      for (const auto& [hash, rule] :
           rules_under(by_needed_word_, hash_pair(invocation.key(), base_name(path))))
        found.push_back(rule);
    }
  }
  sort_without_repeats(found);
}

std::vector<std::uint32_t> RuleIndex::candidates(
    std::string_view key, std::initializer_list<std::string_view> next_words) const {
  std::vector<std::uint32_t> found = for_any_program_;
  const auto add = [&](std::uint32_t hash) {
    for (const auto& entry : rules_under(by_hash_, hash)) found.push_back(entry.second);
  };
  add(hash_pair(key));
  for (const std::string_view next : next_words) {
    if (!next.empty()) add(hash_pair(key, next));
  }
  sort_without_repeats(found);
  return found;
}

std::vector<std::uint32_t> RuleIndex::candidates(const Invocation& invocation) const {
  const auto word = [&](std::size_t at) {
    return at < invocation.words().size() ? std::string_view(invocation.words()[at].text) : "";
  };
  std::vector<std::uint32_t> found =
      candidates(invocation.key(), {word(1), word(invocation.first_argument())});
  add_restrictions_by_word(invocation, found);
  return found;
}

}  // namespace vaultc::judge
