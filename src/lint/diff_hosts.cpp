// Rules treat all hosts alike between the edges of their patterns, and all ports between the edges
// of their ranges. So it is enough to decide one host and port from each such stretch.

#include "lint/comparison.hpp"
#include "lint/host_index.hpp"
#include "lint/samples.hpp"

namespace vaultc::lint {
namespace {

using access::HostPattern;
using policy::Decision;
using policy::HostRule;
using policy::Policy;

bool is_address(const std::string& host) { return access::Address::parse(host).has_value(); }

// One policy's host rules.
class HostSide {
 public:
  explicit HostSide(const Policy& policy) : rules(policy.hosts), index(policy.hosts) {}

  // The table of only those rules that may bear on one of `hosts` at `ports`.
  access::Hosts table_for(std::initializer_list<HostPattern> hosts, const access::Ports& ports,
                          const Fits& fits) const {
    Policy few;
    for (const HostPattern& host : hosts) {
      for (const HostRule* rule : index.around(host, ports, std::nullopt))
        few.hosts.push_back(*rule);
      for (const auto& [condition, fit] : fits) {
        for (const HostRule* rule : index.around(host, ports, condition)) {
          if (std::optional<HostRule> settled = rule_under(*rule, fit))
            few.hosts.push_back(std::move(*settled));
        }
      }
    }
    return hosts_under(few, {});
  }

  RulesByCondition<HostRule> rules;
  HostIndex index;
};

void add_samples(std::set<std::string>& hosts, const std::vector<HostRule>& rules) {
  for (const HostRule& rule : rules) {
    for (std::string& host : sample_hosts(rule.host, true)) hosts.insert(std::move(host));
    for (const HostPattern& exception : rule.unless) {
      for (std::string& host : sample_hosts(exception, true)) hosts.insert(std::move(host));
    }
  }
}

bool may_permit_a_name(const Policy& policy) {
  return std::ranges::any_of(policy.hosts, [](const HostRule& rule) {
    return rule.decision != Decision::forbidden && rule.host.kind != HostPattern::Kind::block;
  });
}

bool has_crossed_exception(const Policy& policy) {
  return std::ranges::any_of(policy.hosts, [](const HostRule& rule) {
    return std::ranges::any_of(rule.unless, [&](const HostPattern& exception) {
      return may_meet_by_resolving(rule.host, exception);
    });
  });
}

class HostComparer {
 public:
  explicit HostComparer(Comparison& both)
      : both_(both),
        before_(both.before),
        after_(both.after),
        has_names_(may_permit_a_name(both.before) || may_permit_a_name(both.after)),
        has_crossed_exceptions_(has_crossed_exception(both.before) ||
                                has_crossed_exception(both.after)) {}

  bool run(const std::vector<Occasion>& occasions) {
    std::set<std::string> hosts;
    add_samples(hosts, before_.rules.always());
    add_samples(hosts, after_.rules.always());
    for (const std::string& host : hosts) {
      compare_host(host, {});
      for (const HostSide* side : {&before_, &after_}) {
        for (const std::string& key : side->index.keys_around(pattern_of_host(host)))
          samples_inside_[key].insert(host);
      }
    }
    compare_crossed_exceptions(hosts, {});
    for (const Occasion& occasion : occasions) compare_during(occasion);
    return differs_;
  }

 private:
  void compare_during(const Occasion& occasion) {
    std::set<std::string> hosts;
    std::set<std::string> keys;
    for (const std::vector<HostRule>& rules :
         {before_.rules.during(occasion.before), after_.rules.during(occasion.after)}) {
      add_samples(hosts, rules);
      for (const HostRule& rule : rules) keys.insert(HostIndex::key_of(rule.host));
    }
    for (const std::string& key : keys)
      hosts.insert(samples_inside_[key].begin(), samples_inside_[key].end());
    for (const std::string& host : hosts) compare_host(host, occasion);
    compare_crossed_exceptions(hosts, occasion);
  }

  // A rule on addresses may except a name, and a rule on names an address. Only the two together
  // show what that does, so each host is paired with the exceptions of the rules that cover it.
  void compare_crossed_exceptions(const std::set<std::string>& hosts, const Occasion& occasion) {
    if (!has_crossed_exceptions_) return;
    for (const std::string& host : hosts) {
      const HostPattern pattern = pattern_of_host(host);
      std::set<std::string> partners;
      for (const access::Hosts& table : {before_.table_for({pattern}, {}, occasion.before),
                                         after_.table_for({pattern}, {}, occasion.after)}) {
        for (const access::HostEntry& entry : table.entries) {
          for (const HostPattern& exception : entry.unless) {
            for (std::string& partner : sample_hosts(exception))
              partners.insert(std::move(partner));
            const std::set<std::string>& inside = samples_inside_[HostIndex::key_of(exception)];
            partners.insert(inside.begin(), inside.end());
          }
        }
      }
      for (const std::string& partner : partners) {
        if (is_address(host) && !is_address(partner)) compare_resolved(partner, host, occasion);
        if (!is_address(host) && is_address(partner)) compare_resolved(host, partner, occasion);
      }
    }
  }

  void compare_resolved(const std::string& name, const std::string& address,
                        const Occasion& occasion) {
    const HostPattern named = pattern_of_host(name);
    const HostPattern block = pattern_of_host(address);
    const access::Hosts before = before_.table_for({named, block}, {}, occasion.before);
    const access::Hosts after = after_.table_for({named, block}, {}, occasion.after);
    for (const access::Hosts* side : {&before, &after}) {
      for (const std::uint16_t port : side->telling_ports()) {
        const access::Endpoint endpoint{.host = name, .port = port};
        const Decision by_name = before.decide(endpoint).decision;
        if (by_name != after.decide(endpoint).decision) continue;  // said of the name already
        const auto decide = [&](const access::Hosts& hosts) {
          return strictest(by_name, hosts.decide_resolved(block.block.first, port, name).decision);
        };
        const access::Endpoint resolved{.host = address, .port = port};
        differs_ |= both_.note(Change::Kind::address_behind_name, resolved.text() + " as " + name,
                               occasion.command, decide(before), decide(after));
      }
    }
  }

  void compare_host(const std::string& host, const Occasion& occasion) {
    const HostPattern pattern = pattern_of_host(host);
    std::vector<std::uint16_t> ports =
        before_.table_for({pattern}, {}, occasion.before).telling_ports();
    for (const std::uint16_t port : after_.table_for({pattern}, {}, occasion.after).telling_ports())
      ports.push_back(port);
    std::set<std::uint16_t> tried;
    std::set<std::pair<Decision, Decision>> shown;  // for a name, one port for each kind of change
    for (const std::uint16_t port : ports) {
      if (!tried.insert(port).second) continue;
      const access::Ports only{.ranges = {{.first = port, .last = port}}};
      const access::Hosts before = before_.table_for({pattern}, only, occasion.before);
      const access::Hosts after = after_.table_for({pattern}, only, occasion.after);
      const access::Endpoint endpoint{.host = host, .port = port};
      const Decision was = before.decide(endpoint).decision;
      const Decision now = after.decide(endpoint).decision;
      const bool is_block = pattern.kind == HostPattern::Kind::block;
      if (is_block || shown.emplace(was, now).second)
        differs_ |= both_.note(Change::Kind::host, endpoint.text(), occasion.command, was, now);
      if (!is_block || !has_names_) continue;

      // A rule on addresses also holds for a name that resolves to one, and may move the other way.
      const Decision was_by_name = before.decide_resolved(pattern.block.first, port).decision;
      const Decision now_by_name = after.decide_resolved(pattern.block.first, port).decision;
      const bool is_said_already = was != now && (now < was) == (now_by_name < was_by_name);
      if (is_said_already) continue;
      differs_ |= both_.note(Change::Kind::address_behind_name, endpoint.text(), occasion.command,
                             was_by_name, now_by_name);
    }
  }

  Comparison& both_;
  HostSide before_;
  HostSide after_;
  bool has_names_;
  bool has_crossed_exceptions_;
  // For a pattern's key, the samples of the rules with no `when` that it may cover.
  std::map<std::string, std::set<std::string>> samples_inside_;
  bool differs_ = false;
};

}  // namespace

bool compare_hosts(Comparison& both, const std::vector<Occasion>& occasions) {
  return HostComparer(both).run(occasions);
}

}  // namespace vaultc::lint
