#include "access/lattice.hpp"

namespace vaultc::access {

std::string_view name_of(Decision decision) {
  constexpr std::string_view names[] = {"allow", "prompt", "forbidden"};
  return names[static_cast<int>(decision)];
}

std::optional<Decision> parse_decision(std::string_view name) {
  if (name == "allow" || name == "allowed") return Decision::allow;
  if (name == "prompt") return Decision::prompt;
  if (name == "forbidden" || name == "deny") return Decision::forbidden;
  return std::nullopt;
}

void Join::add(Decision decision, Standing standing) {
  all_ = strictest(all_.value_or(decision), decision);
  if (standing != Standing::raise_only) trusted_ = strictest(trusted_.value_or(decision), decision);
}

Decision Join::result(Fallback fallback) const {
  return strictest(trusted_.value_or(fallback.trusted), all_.value_or(fallback.joined));
}

std::string RuleInfo::place() const {
  return is_written() ? file + ":" + std::to_string(line) : "base profile";
}

Ruling conclude(const Join& join, Fallback fallback, std::vector<RuleRef> matched) {
  Ruling ruling{.decision = join.result(fallback)};
  std::ranges::stable_sort(matched, std::greater{},
                           [](const RuleRef& rule) { return rule->decision; });
  std::ranges::unique_copy(matched, std::back_inserter(ruling.rules));  // a rule's entries adjoin
  if (!ruling.rules.empty() && ruling.rules[0]->decision < ruling.decision) ruling.rules.clear();
  return ruling;
}

}  // namespace vaultc::access
