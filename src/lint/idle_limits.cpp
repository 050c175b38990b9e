#include "lint/limit_checks.hpp"

namespace vaultc::lint {
namespace {

using policy::LimitRule;

// For each `when`, and for none, the first rule with the smallest amount of each resource.
using Smallest = std::map<std::pair<policy::When, access::Resource>, const LimitRule*>;

// Another rule that is as small wherever `rule` holds; null if there is none.
const LimitRule* cover_of(const LimitRule& rule, access::Resource resource,
                          const Smallest& smallest) {
  for (const policy::When& when : {policy::When(), rule.when}) {
    const auto found = smallest.find({when, resource});
    if (found != smallest.end() && found->second != &rule &&
        found->second->amounts.of(resource) <= rule.amounts.of(resource))
      return found->second;
  }
  return nullptr;
}

}  // namespace

void check_idle_limits(Inspection& inspection) {
  Smallest smallest;
  for (const LimitRule& rule : inspection.policy.limits) {
    for (const access::Resource resource : access::every_resource) {
      if (!rule.amounts.of(resource)) continue;
      const LimitRule*& least = smallest[{rule.when, resource}];
      if (least == nullptr || rule.amounts.of(resource) < least->amounts.of(resource))
        least = &rule;
    }
  }
  for (const LimitRule& rule : inspection.policy.limits) {
    const LimitRule* cover = nullptr;
    const bool is_idle =
        std::ranges::all_of(access::every_resource, [&](access::Resource resource) {
          if (!rule.amounts.of(resource)) return true;
          cover = cover_of(rule, resource, smallest);
          return cover != nullptr;
        });
    if (is_idle && cover != nullptr) report_covered(inspection, rule, *cover);
  }
}

}  // namespace vaultc::lint
