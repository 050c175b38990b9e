#include "policy/conditions.hpp"

#include "base/text.hpp"

namespace vaultc::policy {
namespace {

void add_request_rules(access::Hosts& hosts, const Policy& policy, const Conditions& conditions) {
  for (const RequestRule& rule : policy.requests) {
    const std::optional<Standing> standing = standing_under(rule, rule.when, conditions);
    if (!standing) continue;
    hosts.requests.push_back({.site = rule.site,
                              .pattern = rule.pattern,
                              .unless = rule.unless,
                              .decision = rule.decision,
                              .standing = *standing,
                              .rule = describe(rule, summary(rule, policy))});
  }
  // A credential must be trusted, in both versions of an edited policy.
  for (const CredentialRule& rule : policy.credentials) {
    if (standing_under(rule, rule.when, conditions) != Standing::trusted) continue;
    hosts.credentials.push_back({.site = rule.site,
                                 .variable = rule.variable,
                                 .source = rule.source,
                                 .rule = describe(rule, summary(rule, policy))});
  }
}

}  // namespace

Conditions together(const std::vector<Conditions>& scopes) {
  Conditions all = scopes.at(0);
  for (const Conditions& scope : scopes)
    std::ranges::transform(all, scope, all.begin(), [](Fit a, Fit b) { return std::max(a, b); });
  return all;
}

std::optional<Standing> standing_under(const Rule& rule, When when, const Conditions& conditions) {
  const Fit fit = !when ? Fit::all : conditions.empty() ? Fit::none : conditions[*when];
  if (fit == Fit::elsewhere && rule.decision != Decision::forbidden) return std::nullopt;
  const bool grants = fit != Fit::possible && fit != Fit::withheld;
  if (fit == Fit::none || (!grants && rule.decision == Decision::allow)) return std::nullopt;
  return fit == Fit::possible && rule.decision == Decision::prompt ? Standing::raise_only
                                                                   : rule.standing;
}

access::Hosts hosts_under(const Policy& policy, const Conditions& conditions) {
  access::Hosts hosts;
  access::Join catch_alls;
  for (const HostRule& rule : policy.hosts) {
    const std::optional<Standing> standing = standing_under(rule, rule.when, conditions);
    if (!standing) continue;
    access::RuleRef info = describe(rule, summary(rule, policy));
    if (rule.is_catch_all()) {
      catch_alls.add(rule.decision, *standing);
      hosts.catch_alls.push_back(std::move(info));
    } else {
      hosts.entries.push_back(
          {rule.host, rule.ports, rule.unless, rule.decision, *standing, std::move(info)});
    }
  }
  hosts.fallback = catch_alls.as_fallback(Decision::forbidden);
  add_request_rules(hosts, policy, conditions);
  return hosts;
}

access::Variables variables_under(const Policy& policy, const Policy& base,
                                  const Conditions& conditions) {
  access::Variables variables;
  for (const Policy* source : {&base, &policy}) {
    for (const VariableRule& rule : source->variables) {
      if (const auto standing = standing_under(rule, rule.when, conditions)) {
        variables.entries.push_back({source == &base ? ascii_lower(rule.name) : rule.name,
                                     rule.decision, *standing,
                                     describe(rule, summary(rule, *source))});
      }
    }
  }
  return variables;
}

access::Limits limits_under(const Policy& policy, const Conditions& conditions) {
  access::Limits limits;
  for (const LimitRule& rule : policy.limits) {
    if (standing_under(rule, rule.when, conditions))
      limits.entries.push_back({rule.amounts, describe(rule, summary(rule, policy))});
  }
  return limits;
}

access::Syscalls syscalls_of(const Policy& policy) {
  access::Syscalls syscalls;
  for (const SyscallRule& rule : policy.syscalls)
    syscalls.entries.push_back(
        {rule.name, rule.decision, rule.standing, describe(rule, summary(rule))});
  for (const Defaults& call : policy.defaults) {
    if (call.unlisted_syscall != access::UnlistedSyscall::kill) continue;
    syscalls.unlisted = access::UnlistedSyscall::kill;
    syscalls.unlisted_rule =
        describe(call, summary(Defaults{.unlisted_syscall = syscalls.unlisted}));
  }
  return syscalls;
}

}  // namespace vaultc::policy
