#include "base/glob.hpp"
#include "base/text.hpp"
#include "lint/comparison.hpp"
#include "lint/samples.hpp"
#include "load/loader.hpp"

namespace vaultc::lint {
namespace {

using policy::Conditions;
using policy::Policy;

// A command, or none, and the `when` rules that it brings in on each side.
struct Occasion {
  Command command;
  Conditions before;
  Conditions after;
};

std::vector<Occasion> occasions_of(const Comparison& both) {
  std::vector<Occasion> occasions(1);
  std::set<std::pair<Conditions, Conditions>> seen;
  for (const Policy* side : {&both.before, &both.after}) {
    for (const policy::Pattern& condition : side->conditions) {
      for (Command& command : instances_of(condition, 256)) {
        Occasion occasion{command, both.judge_before.command(command).conditions,
                          both.judge_after.command(command).conditions};
        if (seen.emplace(occasion.before, occasion.after).second)
          occasions.push_back(std::move(occasion));
      }
    }
  }
  return occasions;
}

bool compare_hosts(Comparison& both, const Occasion& occasion,
                   const std::vector<access::HostPattern>& changed) {
  const access::Hosts before = hosts_under(both.before, occasion.before);
  const access::Hosts after = hosts_under(both.after, occasion.after);
  std::vector<std::uint16_t> ports = before.telling_ports();
  std::ranges::copy(after.telling_ports(), std::back_inserter(ports));
  std::set<std::string> hosts;
  for (const access::HostPattern& pattern : changed)
    std::ranges::copy(sample_hosts(pattern), std::inserter(hosts, hosts.end()));
  const auto add_if_changed = [&](const access::HostPattern& pattern) {
    for (const std::string& host : sample_hosts(pattern, true)) {
      if (std::ranges::any_of(
              changed, [&](const access::HostPattern& other) { return other.matches(host); }))
        hosts.insert(host);
    }
  };
  for (const access::Hosts* side : {&before, &after}) {
    for (const access::HostEntry& entry : side->entries) {
      add_if_changed(entry.host);
      std::ranges::for_each(entry.unless, add_if_changed);
    }
  }
  bool differs = false;
  for (const std::string& host : hosts) {
    const std::optional<access::Address> address = access::Address::parse(host);
    std::set<std::pair<policy::Decision, policy::Decision>>
        shown;  // one port for each kind of change
    for (const std::uint16_t port : ports) {
      const access::Endpoint endpoint{host, port};
      const std::pair decisions(before.decide(endpoint).decision, after.decide(endpoint).decision);
      if (!shown.insert(decisions).second && !address) continue;
      if (both.note("host", endpoint.text(), occasion.command, decisions.first, decisions.second) ||
          (address && both.note("address-behind-name", endpoint.text(), occasion.command,
                                before.decide_resolved(*address, port).decision,
                                after.decide_resolved(*address, port).decision))) {
        differs = true;
      }
    }
  }
  return differs;
}

bool compare_paths(Comparison& both, const Occasion& occasion) {
  const access::Files before =
      abstract_files(both.before, load::base_profile(), both.site, occasion.before);
  const access::Files after =
      abstract_files(both.after, load::base_profile(), both.site, occasion.after);
  std::set<std::string> paths = {"/any-other-path"};
  for (const access::Files* side : {&before, &after}) {
    for (const access::PathEntry& entry : side->entries()) {
      paths.insert(sample_path(entry.pattern));
      for (const access::PathPattern& exception : entry.unless)
        paths.insert(sample_path(exception));
    }
  }
  bool differs = false;
  for (const std::string& path : paths) {
    for (const access::Access access : access::every_access) {
      const auto change = [&](std::string_view where, access::Access what) {
        return std::pair(before.decide(where, what).decision, after.decide(where, what).decision);
      };
      const auto here = change(path, access);
      // What only follows from reading, or from the folder above, is not news.
      const bool is_implied =
          (access == access::Access::execute && here == change(path, access::Access::read)) ||
          (path != "/any-other-path" && path != "/" && here == change(parent_path(path), access));
      differs |= !is_implied && both.note(std::string(name_of(access)), path, occasion.command,
                                          here.first, here.second);
    }
  }
  return differs;
}

bool compare_variables(Comparison& both, const Occasion& occasion) {
  const access::Variables before =
      variables_under(both.before, load::base_profile(), occasion.before);
  const access::Variables after = variables_under(both.after, load::base_profile(), occasion.after);
  bool differs = false;
  for (const Policy* side : {&both.before, &both.after}) {
    for (const policy::VariableRule& rule : side->variables) {
      const std::string name = glob_sample(rule.name);
      differs |= both.note("variable", name, occasion.command, before.decide(name).decision,
                           after.decide(name).decision);
    }
  }
  return differs;
}

void compare_syscalls(Comparison& both) {
  const access::Syscalls before = syscalls_of(both.before);
  const access::Syscalls after = syscalls_of(both.after);
  for (const access::Syscall& call : access::every_syscall()) {
    const access::Ruling old_ruling = before.decide(call);
    const access::Ruling new_ruling = after.decide(call);
    // Naming one of these lifts the filter's limits on its arguments.
    const bool is_limited = is_listed("clone unshare prctl", call.name) &&
                            old_ruling.decision == policy::Decision::allow;
    if (!both.note("syscall", std::string(call.name), {}, old_ruling.decision,
                   new_ruling.decision) &&
        is_limited && old_ruling.rules.empty() != new_ruling.rules.empty()) {
      const bool is_looser = old_ruling.rules.empty();
      both.difference.changes.push_back({"syscall",
                                         std::string(call.name),
                                         {},
                                         is_looser ? "limited" : "allow",
                                         is_looser ? "allow" : "limited",
                                         is_looser});
    }
  }
  if (before.unlisted == after.unlisted) return;
  const bool is_looser = before.unlisted == access::UnlistedSyscall::kill;
  both.difference.changes.push_back({"default",
                                     "unlisted_syscall",
                                     {},
                                     is_looser ? "kill" : "errno",
                                     is_looser ? "errno" : "kill",
                                     is_looser});
}

bool has_open_condition(policy::When when, const Policy& policy) {
  return when &&
         std::ranges::any_of(policy.conditions[*when].elements, [](const policy::Element& element) {
           return element.kind != policy::Element::Kind::one_of || !element.wildcards.empty();
         });
}

}  // namespace

void compare_sandboxes(Comparison& both) {
  const auto meaning = [](const auto& rule, const Policy& side) { return summary(rule, side); };
  const auto hosts = both.changed(&Policy::hosts, meaning);
  const auto paths = both.changed(&Policy::paths, meaning);
  const auto variables = both.changed(&Policy::variables, meaning);
  const bool has_new_defaults =
      !both.changed(&Policy::defaults,
                    [](const policy::Defaults& call, const Policy&) { return summary(call); })
           .empty();
  compare_syscalls(both);
  if (hosts.empty() && paths.empty() && variables.empty() && !has_new_defaults) return;

  std::vector<access::HostPattern> host_patterns;
  host_patterns.reserve(hosts.size());
  for (const auto& [rule, side] : hosts) host_patterns.push_back(rule->host);
  bool hosts_differ = false, paths_differ = false, variables_differ = false;
  for (const Occasion& occasion : occasions_of(both)) {
    if (!hosts.empty()) hosts_differ |= compare_hosts(both, occasion, host_patterns);
    if (!paths.empty() || has_new_defaults) paths_differ |= compare_paths(both, occasion);
    if (!variables.empty()) variables_differ |= compare_variables(both, occasion);
  }
  for (const auto& [rule, side] : hosts) {
    if (!hosts_differ && has_open_condition(rule->when, *side))
      both.doubt(*rule, summary(*rule, *side));
  }
  for (const auto& [rule, side] : paths) {
    const bool is_open = has_wildcard(rule->path) ||
                         std::ranges::any_of(rule->unless, has_wildcard) ||
                         has_open_condition(rule->when, *side);
    if (!paths_differ && is_open) both.doubt(*rule, summary(*rule, *side));
  }
  for (const auto& [rule, side] : variables) {
    if (!variables_differ && (has_wildcard(rule->name) || has_open_condition(rule->when, *side)))
      both.doubt(*rule, summary(*rule, *side));
  }
}

}  // namespace vaultc::lint
