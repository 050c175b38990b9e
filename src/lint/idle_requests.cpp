// Request and credential rules that decide nothing.

#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/request_patterns.hpp"

namespace vaultc::lint {
namespace {

using policy::CredentialRule;
using policy::RequestRule;

// Each rule is held against those for its host, so past this many only repeats are found.
constexpr std::size_t most_requests_compared = 2000;

void check_requests(Inspection& inspection) {
  const std::vector<RequestRule> rules = without_repeats(inspection, inspection.policy.requests);
  const std::span compared(rules.data(), rules.size() > most_requests_compared ? 0 : rules.size());
  std::set<const RequestRule*> idle;
  // From the last to the first, so that of two that cover each other the later is reported.
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
    if (rule->call.source->is_embedded()) continue;
    for (const access::RequestPattern& exception : rule->unless) {
      if (!may_meet(rule->pattern, exception))
        report_idle_exception(
            inspection, *rule,
            std::string(trim(join(exception.methods, ",") + " " + exception.path)));
    }
    const auto cover = std::ranges::find_if(compared, [&](const RequestRule& other) {
      return &other != &*rule && !idle.contains(&other) && other.decision >= rule->decision &&
             (!other.when || other.when == rule->when) && surely_includes(other, *rule);
    });
    if (cover != compared.end()) {
      report_covered(inspection, *rule, *cover);
      idle.insert(&*rule);
    } else if (rule->decision == policy::Decision::allow) {
      inspection.report(rule->call, ErrorCode::redundant,
                        "this decides nothing: a request that no rule restricts is allowed",
                        "to allow only this, restrict the host and name this in `unless`");
    }
  }
}

bool may_be_opened(const access::HostAndPorts& site, const policy::Policy& policy) {
  const std::vector<access::Endpoint> endpoints = sample_endpoints(site);
  return std::ranges::any_of(policy.hosts, [&](const policy::HostRule& rule) {
    const access::HostAndPorts opened{.host = rule.host, .ports = rule.ports};
    const auto is_in = [](const access::HostAndPorts& other) {
      return std::bind_front(&access::HostAndPorts::matches, &other);
    };
    return rule.decision != policy::Decision::forbidden &&
           (std::ranges::any_of(endpoints, is_in(opened)) ||
            std::ranges::any_of(sample_endpoints(opened), is_in(site)));
  });
}

void check_credentials(Inspection& inspection) {
  const std::vector<CredentialRule> rules =
      without_repeats(inspection, inspection.policy.credentials);
  for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
    if (rule->call.source->is_embedded()) continue;
    const auto earlier = std::find_if(rules.begin(), rule, [&](const CredentialRule& other) {
      return other.variable == rule->variable && (!other.when || other.when == rule->when) &&
             surely_includes(other.site, rule->site);
    });
    if (earlier != rule) {
      inspection.report(rule->call, ErrorCode::shadowed,
                        format_text("this never takes effect: {} gives {} its secret for this host",
                                    earlier->call.file_and_line(), rule->variable),
                        "remove it, or give it another `name`");
    } else if (!may_be_opened(rule->site, inspection.policy)) {
      inspection.report(rule->call, ErrorCode::shadowed,
                        "this never takes effect: no network_rule here opens its host and port",
                        "add one, since a credential opens no host");
    }
  }
}

}  // namespace

void check_idle_requests(Inspection& inspection) {
  check_requests(inspection);
  check_credentials(inspection);
}

}  // namespace vaultc::lint
