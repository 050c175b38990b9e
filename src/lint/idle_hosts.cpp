// A host rule is idle if other rules, at least as strict, cover all of its hosts and ports.

#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/host_index.hpp"
#include "lint/samples.hpp"

namespace vaultc::lint {
namespace {

using access::HostPattern;
using policy::Decision;
using policy::HostRule;

bool includes(const HostPattern& outer, const HostPattern& inner) {
  if (inner.kind == HostPattern::Kind::any) return outer.kind == HostPattern::Kind::any;
  return std::ranges::all_of(sample_hosts(inner),
                             [&](const std::string& host) { return outer.matches(host); });
}

bool overlaps(const HostPattern& a, const HostPattern& b) {
  return includes(a, b) || includes(b, a) || may_meet_by_resolving(a, b);
}

// Whether `other` speaks wherever `rule` does, ports aside.
bool covers_hosts(const HostRule& other, const HostRule& rule) {
  if (other.decision < rule.decision || other.is_catch_all() != rule.is_catch_all() ||
      !includes(other.host, rule.host))
    return false;
  const bool is_block = rule.host.kind == HostPattern::Kind::block;
  const bool is_any = other.host.kind == HostPattern::Kind::any;
  // Only a rule that names them opens private addresses and the host's loopback.
  if (is_any && other.decision != Decision::forbidden &&
      (is_block || rule.host.name == "localhost"))
    return false;
  return std::ranges::none_of(other.unless, [&](const HostPattern& exception) {
    return overlaps(exception, rule.host) && !contains(rule.unless, exception);
  });
}

// The mildest of `covers`, if together they have all of the rule's ports.
const HostRule* cover_of_ports(const HostRule& rule, const std::vector<const HostRule*>& covers) {
  access::Hosts all{.entries = {{.ports = rule.ports}}};
  for (const HostRule* cover : covers) all.entries.push_back({.ports = cover->ports});
  const HostRule* mildest = nullptr;
  for (const std::uint16_t port : all.telling_ports()) {
    if (!rule.ports.contains(port)) continue;
    const HostRule* strictest = nullptr;
    for (const HostRule* cover : covers) {
      if (cover->ports.contains(port) &&
          (strictest == nullptr || cover->decision > strictest->decision))
        strictest = cover;
    }
    if (strictest == nullptr) return nullptr;
    if (mildest == nullptr || strictest->decision < mildest->decision) mildest = strictest;
  }
  return mildest;
}

}  // namespace

void check_idle_hosts(Inspection& inspection) {
  const std::vector<HostRule> rules = without_repeats(inspection, inspection.policy.hosts);
  const HostIndex index(rules);
  std::set<const HostRule*> idle;
  // From the last to the first, so that of two that cover each other the later is reported.
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
    if (rule->call.source->is_embedded()) continue;
    for (const HostPattern& exception : rule->unless) {
      if (!overlaps(rule->host, exception))
        report_idle_exception(inspection, *rule, exception.text());
    }
    std::vector<const HostRule*> covers;
    for (const policy::When when : std::set<policy::When>{std::nullopt, rule->when}) {
      for (const HostRule* other : index.around(rule->host, rule->ports, when)) {
        if (other != &*rule && !idle.contains(other) && covers_hosts(*other, *rule))
          covers.push_back(other);
      }
    }
    if (const HostRule* cover = cover_of_ports(*rule, covers)) {
      report_covered(inspection, *rule, *cover);
      idle.insert(&*rule);
    }
  }
}

}  // namespace vaultc::lint
