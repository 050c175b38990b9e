#include "backends/nftables/nftables.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::nftables {
namespace {

using access::Decision;
using access::HostEntry;
using Kind = access::HostPattern::Kind;

bool is_block(const access::HostPattern& pattern) { return pattern.kind == Kind::block; }
bool needs_name(const HostEntry& entry) {
  return entry.host.kind == Kind::name || entry.host.kind == Kind::subdomains;
}
bool opens(const HostEntry& entry) {
  return entry.decision == Decision::allow && entry.standing == access::Standing::trusted;
}

bool is_grant_of_one_version(const HostEntry& entry) {
  return entry.decision == Decision::allow && (entry.standing == access::Standing::accepted_only ||
                                               entry.standing == access::Standing::edited_only);
}

// A grant with an exception by name would grant too much.
bool is_expressible(const HostEntry& entry) {
  return !needs_name(entry) &&
         (entry.decision != Decision::allow || std::ranges::all_of(entry.unless, is_block));
}

std::string rule_lines(const HostEntry& entry) {
  std::string lines =
      format_text("    # {}: {}\n", printable(entry.rule->place()), printable(entry.rule->summary));
  for (const bool is_v4 : {true, false}) {
    if (is_block(entry.host) && entry.host.block.first.is_v4() != is_v4) continue;
    const std::string_view family = is_v4 ? "ip" : "ip6";
    lines += is_block(entry.host) ? format_text("    {} daddr {}", family, entry.host.block.text())
                                  : format_text("    meta nfproto ipv{}", is_v4 ? 4 : 6);
    for (const access::HostPattern& exception : entry.unless) {
      if (is_block(exception) && exception.block.first.is_v4() == is_v4)
        lines += format_text(" {} daddr != {}", family, exception.block.text());
    }
    lines +=
        entry.ports.is_any() ? " meta l4proto tcp" : " tcp dport { " + entry.ports.text() + " }";
    lines += entry.decision == Decision::allow ? " accept\n" : " reject\n";
  }
  return lines;
}

bool is_open_by_default(const access::Hosts& hosts) {
  return access::Join().result(hosts.fallback) == Decision::allow;
}

}  // namespace

std::string compile(const plan::Plan& plan) {
  std::string restrictions;
  std::string grants;
  for (const HostEntry& entry : plan.hosts.entries) {
    if (!is_expressible(entry)) continue;
    if (entry.decision != Decision::allow) restrictions += rule_lines(entry);
    if (opens(entry)) grants += rule_lines(entry);
  }
  if (is_open_by_default(plan.hosts)) grants += "    meta l4proto tcp accept\n";
  return "# From vaultc. Load this in the command's own network namespace: it filters all output.\n"
         "table inet vaultc\ndelete table inet vaultc\ntable inet vaultc {\n  chain output {\n"
         "    type filter hook output priority filter; policy drop;\n"
         "    ct state established,related accept\n"
         "    icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept\n"
         "    ip daddr 127.0.0.1 accept\n    ip6 daddr ::1 accept\n" +
         restrictions + grants + "    reject\n  }\n}\n";
}

plan::FidelityReport fidelity(const plan::Plan& plan) {
  using plan::Fidelity;
  const bool opens_addresses = is_open_by_default(plan.hosts) ||
                               std::ranges::any_of(plan.hosts.entries, [](const HostEntry& entry) {
                                 return opens(entry) && is_expressible(entry);
                               });
  return grade_rules(
      plan, plan::Graded::all_rules, [&](const plan::PlannedRule& rule) -> plan::Grade {
        if (rule.kind == plan::RuleKind::request || rule.kind == plan::RuleKind::credential)
          return {Fidelity::not_enforced, "nftables reads no requests; the gateway of `run` does"};
        if (rule.kind != plan::RuleKind::host)
          return {Fidelity::not_enforced, "nftables confines only the network"};
        if (rule.host != nullptr && !is_expressible(*rule.host)) {
          const bool may_slip = rule.host->decision != Decision::allow && opens_addresses;
          return {may_slip ? Fidelity::not_enforced : Fidelity::stricter,
                  "nftables knows no names; the gateway of `run` does"};
        }
        if (rule.rule->decision == Decision::prompt)
          return {Fidelity::stricter, "nftables cannot ask, so it refuses"};
        if (rule.host != nullptr && is_grant_of_one_version(*rule.host))
          return {Fidelity::stricter, "it opens nothing until the edited policy is trusted"};
        if (rule.host != nullptr && !std::ranges::all_of(rule.host->unless, is_block))
          return {Fidelity::stricter, "an exception by name is left out"};
        return {};
      });
}

}  // namespace vaultc::nftables
