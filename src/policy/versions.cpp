#include "policy/versions.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"

namespace vaultc::policy {
namespace {

// Equal for two rules that decide alike, wherever they stand and however they are justified.
template <typename AnyRule>
std::string meaning_of(const AnyRule& rule, const Policy& policy) {
  if constexpr (std::is_same_v<AnyRule, CommandRule>) {
    return summary(rule) + (rule.pattern.ignore_case ? ", ignoring case" : "");
  } else if constexpr (requires { rule.when; }) {
    return summary(rule, policy);
  } else {
    return summary(rule);
  }
}

class VersionJoiner {
 public:
  VersionJoiner(const Policy& accepted, Policy& joined) : accepted_(accepted), joined_(joined) {
    for (std::size_t at = 0; at < joined.conditions.size(); ++at)
      condition_indices_.emplace(joined.conditions[at].text(), at);
  }

  template <typename AnyRule>
  void join(std::vector<AnyRule> Policy::*list) {
    std::unordered_set<std::string> accepted_meanings;
    for (const AnyRule& rule : accepted_.*list)
      accepted_meanings.insert(meaning_of(rule, accepted_));

    std::unordered_set<std::string> edited_meanings;
    for (AnyRule& rule : joined_.*list) {
      std::string meaning = meaning_of(rule, joined_);
      if (!accepted_meanings.contains(meaning)) rule.standing = Standing::edited_only;
      edited_meanings.insert(std::move(meaning));
    }

    for (const AnyRule& rule : accepted_.*list) {
      if (edited_meanings.contains(meaning_of(rule, accepted_))) continue;
      AnyRule& kept = (joined_.*list).emplace_back(rule);
      kept.standing = Standing::accepted_only;
      kept.id.number = ++joined_.rule_count;
      if constexpr (requires { rule.when; }) {
        if (rule.when) kept.when = index_of(accepted_.conditions[*rule.when]);
      }
    }
  }

 private:
  std::size_t index_of(const Pattern& condition) {
    const auto [found, is_new] =
        condition_indices_.emplace(condition.text(), joined_.conditions.size());
    if (is_new) joined_.conditions.push_back(condition);
    return found->second;
  }

  const Policy& accepted_;
  Policy& joined_;
  std::unordered_map<std::string, std::size_t> condition_indices_;
};

// A listed path only ever lets an allow match, so it needs both versions.
Executables common_executables(const Executables& accepted, Executables edited) {
  for (auto& [name, paths] : edited) {
    const auto listed = accepted.find(name);
    std::erase_if(paths, [&](const std::string& path) {
      return listed == accepted.end() || !contains(listed->second, path);
    });
  }
  return edited;
}

}  // namespace

Policy join_versions(const Policy& accepted, Policy edited) {
  Policy joined = std::move(edited);
  VersionJoiner joiner(accepted, joined);
  joiner.join(&Policy::commands);
  joiner.join(&Policy::unconfined);
  joiner.join(&Policy::hosts);
  joiner.join(&Policy::requests);
  joiner.join(&Policy::credentials);
  joiner.join(&Policy::paths);
  joiner.join(&Policy::variables);
  joiner.join(&Policy::syscalls);
  joiner.join(&Policy::ports);
  joiner.join(&Policy::limits);
  joiner.join(&Policy::defaults);
  joined.executables = common_executables(accepted.executables, std::move(joined.executables));
  joined.sources.insert(joined.sources.end(), accepted.sources.begin(), accepted.sources.end());
  joined.files.insert(accepted.files.begin(), accepted.files.end());
  return joined;
}

}  // namespace vaultc::policy
