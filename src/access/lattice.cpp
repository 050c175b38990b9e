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
  const auto add_to = [&](OfVersion& version) {
    version.all = strictest(version.all.value_or(decision), decision);
    if (standing != Standing::raise_only)
      version.trusted = strictest(version.trusted.value_or(decision), decision);
  };
  if (standing != Standing::edited_only) add_to(versions_[0]);
  if (standing != Standing::accepted_only) add_to(versions_[1]);
}

Decision Join::result(Fallback fallback) const {
  Decision decision = Decision::allow;
  for (std::size_t at = 0; at < version_count; ++at) {
    decision = strictest(decision, versions_[at].trusted.value_or(fallback.versions[at].trusted));
    decision = strictest(decision, versions_[at].all.value_or(fallback.versions[at].joined));
  }
  return decision;
}

Fallback Join::as_fallback(Decision unset) const {
  Fallback fallback;
  for (std::size_t at = 0; at < version_count; ++at) {
    const Decision trusted = versions_[at].trusted.value_or(unset);
    fallback.versions[at] = {.trusted = trusted,
                             .joined = strictest(trusted, versions_[at].all.value_or(unset))};
  }
  return fallback;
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
