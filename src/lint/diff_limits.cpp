#include "base/sizes.hpp"
#include "lint/limit_checks.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {
namespace {

using access::Resource;

std::optional<std::uint64_t> smallest_of(const std::vector<policy::LimitRule>& rules,
                                         Resource resource, std::optional<std::uint64_t> least) {
  for (const policy::LimitRule& rule : rules) {
    const std::optional<std::uint64_t> most = rule.amounts.of(resource);
    if (most && (!least || *most < *least)) least = most;
  }
  return least;
}

std::string amount_text(std::optional<std::uint64_t> most, Resource resource) {
  if (!most) return "unlimited";
  return resource == Resource::memory ? exact_size(*most) : std::to_string(*most);
}

}  // namespace

bool compare_limits(Comparison& both, const std::vector<Occasion>& occasions) {
  const RulesByCondition before(both.before.limits);
  const RulesByCondition after(both.after.limits);
  bool differs = false;
  for (const Resource resource : access::every_resource) {
    const auto note = [&](const Command& command, std::optional<std::uint64_t> was,
                          std::optional<std::uint64_t> now) {
      if (was == now) return;
      differs = true;
      both.note({.kind = Change::Kind::limit,
                 .subject = std::string(name_of(resource)),
                 .argv = command,
                 .old_value = amount_text(was, resource),
                 .new_value = amount_text(now, resource),
                 .is_looser = !now || (was && *now > *was)});
    };
    const std::optional<std::uint64_t> was = smallest_of(before.always(), resource, {});
    const std::optional<std::uint64_t> now = smallest_of(after.always(), resource, {});
    note({}, was, now);
    for (const Occasion& occasion : occasions)
      note(occasion.command, smallest_of(before.during(occasion.before), resource, was),
           smallest_of(after.during(occasion.after), resource, now));
  }
  return differs;
}

}  // namespace vaultc::lint
