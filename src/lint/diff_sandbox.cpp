#include "base/glob.hpp"
#include "base/text.hpp"
#include "lint/comparison.hpp"
#include "lint/limit_checks.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {
namespace {

using policy::Policy;

constexpr std::size_t commands_for_one_condition = 256;

std::vector<Occasion> occasions_of(Comparison& both) {
  std::vector<Occasion> occasions;
  std::set<Command> tried;
  std::set<std::pair<Fits, Fits>> seen;
  for (const Policy* side : {&both.before, &both.after}) {
    for (const policy::Pattern& condition : side->conditions) {
      for (const Command& command : instances_of(condition, commands_for_one_condition)) {
        if (!tried.insert(command).second) continue;
        Occasion occasion{.command = command,
                          .before = both.judge_before.fits(command),
                          .after = both.judge_after.fits(command)};
        if (seen.emplace(occasion.before, occasion.after).second)
          occasions.push_back(std::move(occasion));
      }
    }
  }
  return occasions;
}

// A change between two values that are not decisions.
Change between(Change::Kind kind, std::string_view subject, const char* strict, const char* loose,
               bool is_looser) {
  return {.kind = kind,
          .subject = std::string(subject),
          .old_value = is_looser ? strict : loose,
          .new_value = is_looser ? loose : strict,
          .is_looser = is_looser};
}

void compare_syscalls(Comparison& both) {
  const access::Syscalls before = syscalls_of(both.before);
  const access::Syscalls after = syscalls_of(both.after);
  std::vector<Change>& changes = both.difference.changes;
  for (const access::Syscall& call : access::every_syscall()) {
    const access::Ruling was = before.decide(call);
    const access::Ruling now = after.decide(call);
    if (both.note(Change::Kind::syscall, std::string(call.name), {}, was.decision, now.decision))
      continue;
    // Naming one of these lifts the filter's limits on its arguments.
    const bool has_limits =
        is_listed("clone unshare prctl", call.name) && was.decision == policy::Decision::allow;
    if (has_limits && was.rules.empty() != now.rules.empty())
      changes.push_back(
          between(Change::Kind::syscall, call.name, "limited", "allow", was.rules.empty()));
  }
  if (before.unlisted != after.unlisted) {
    changes.push_back(between(Change::Kind::setting, "unlisted_syscall", "kill", "errno",
                              before.unlisted == access::UnlistedSyscall::kill));
  }
}

std::set<std::uint16_t> published_ports(const Policy& policy) {
  std::set<std::uint16_t> ports;
  for (const policy::PortRule& rule : policy.ports) {
    if (rule.standing == policy::Standing::trusted) ports.insert(rule.port);
  }
  return ports;
}

void compare_published_ports(Comparison& both) {
  const std::set<std::uint16_t> before = published_ports(both.before);
  const std::set<std::uint16_t> after = published_ports(both.after);
  std::vector<std::uint16_t> changed;
  std::ranges::set_symmetric_difference(before, after, std::back_inserter(changed));
  for (const std::uint16_t port : changed) {
    both.difference.changes.push_back(between(Change::Kind::port, std::to_string(port), "private",
                                              "published", after.contains(port)));
  }
}

// What the calls of `defaults` say of files.
std::set<std::string> file_defaults(const Policy& policy) {
  std::set<std::string> meanings;
  for (const policy::Defaults& call : policy.defaults) {
    if (call.read_only.has_value() || call.read_outside.has_value())
      meanings.insert(summary(
          policy::Defaults{.read_only = call.read_only, .read_outside = call.read_outside}));
  }
  return meanings;
}

bool has_open_condition(policy::When when, const Policy& policy) {
  return when && !is_literal(policy.conditions[*when]);
}

}  // namespace

void compare_sandboxes(Comparison& both) {
  const auto meaning = [](const auto& rule, const Policy& side) { return summary(rule, side); };
  const auto hosts = both.changed(&Policy::hosts, meaning);
  const auto paths = both.changed(&Policy::paths, meaning);
  const auto variables = both.changed(&Policy::variables, meaning);
  const auto limits = both.changed(&Policy::limits, meaning);
  const bool has_new_defaults = file_defaults(both.before) != file_defaults(both.after);
  compare_syscalls(both);
  compare_published_ports(both);
  compare_requests(both, [&] { return occasions_of(both); });
  if (hosts.empty() && paths.empty() && variables.empty() && limits.empty() && !has_new_defaults)
    return;

  // Where no sample shows a difference, a glob may still make one elsewhere.
  const std::vector<Occasion> occasions = occasions_of(both);
  if (!hosts.empty() && !compare_hosts(both, occasions)) {
    for (const auto& [rule, side] : hosts) {
      if (has_open_condition(rule->when, *side)) both.doubt(*rule, summary(*rule, *side));
    }
  }
  if ((!paths.empty() || has_new_defaults) && !compare_paths(both, occasions)) {
    for (const auto& [rule, side] : paths) {
      if (has_wildcard(rule->path) || std::ranges::any_of(rule->unless, has_wildcard) ||
          has_open_condition(rule->when, *side))
        both.doubt(*rule, summary(*rule, *side));
    }
  }
  if (!limits.empty() && !compare_limits(both, occasions)) {
    for (const auto& [rule, side] : limits) {
      if (has_open_condition(rule->when, *side)) both.doubt(*rule, summary(*rule, *side));
    }
  }
  if (!variables.empty() && !compare_variables(both, occasions)) {
    for (const auto& [rule, side] : variables) {
      if (has_wildcard(rule->name) || has_open_condition(rule->when, *side))
        both.doubt(*rule, summary(*rule, *side));
    }
  }
}

}  // namespace vaultc::lint
