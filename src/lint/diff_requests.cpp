// Only a rule that one side lacks can make a difference, and only among the requests that it
// matches. So each is tried with its own samples, and with those of the rules and exceptions beside
// it. Whether the host may be reached is left to the comparison of hosts.

#include "access/requests.hpp"
#include "base/text.hpp"
#include "lint/comparison.hpp"
#include "lint/request_patterns.hpp"

namespace vaultc::lint {
namespace {

using policy::Decision;
using policy::Policy;
using policy::RequestRule;

constexpr std::size_t most_requests_tried = 20'000;  // for one rule
// Each changed rule is held against all the others. Past this many pairs, the rest are unsure.
constexpr std::size_t most_pairs_compared = 1'000'000;

std::vector<access::RequestEntry> entries_for(const Policy& policy, const Fits& fits,
                                              const access::Endpoint& endpoint) {
  Policy few;
  for (const RequestRule& rule : policy.requests) {
    if (!rule.site.matches(endpoint)) continue;
    if (!rule.when) few.requests.push_back(rule);
    for (const auto& [condition, fit] : fits) {
      if (std::optional<RequestRule> settled =
              rule.when == condition ? rule_under(rule, fit) : std::nullopt)
        few.requests.push_back(std::move(*settled));
    }
  }
  return hosts_under(few, {}).requests;
}

struct RequestSamples {
  std::vector<std::string> methods;
  std::vector<std::string> paths;

  void add(const access::RequestPattern& pattern) {
    for (const std::string& method : pattern.methods) {
      if (!contains(methods, method)) methods.push_back(method);
    }
    std::ranges::move(sample_paths(pattern), std::back_inserter(paths));
  }
};

std::string url_of(const access::Endpoint& endpoint, const std::string& path) {
  const std::string host = endpoint.text();
  const bool is_usual = access::HostAndPorts::usual_ports().contains(endpoint.port);
  return "https://" + (is_usual ? host.substr(0, host.rfind(':')) : host) + path;
}

// Notes one request for each kind of change. True if there is any.
bool compare_at(Comparison& both, const RequestRule& rule, const access::Endpoint& endpoint,
                const Occasion& occasion, std::set<std::pair<Decision, Decision>>& shown) {
  const auto before = entries_for(both.before, occasion.before, endpoint);
  const auto after = entries_for(both.after, occasion.after, endpoint);
  RequestSamples samples;
  samples.add(rule.pattern);
  samples.add({.methods = {"GET", "POST", "DELETE", "OTHER"}});
  for (const auto* side : {&before, &after}) {
    for (const access::RequestEntry& entry : *side) {
      samples.add(entry.pattern);
      for (const access::RequestPattern& exception : entry.unless) samples.add(exception);
    }
  }
  bool differs = false;
  std::size_t tried = 0;
  for (const std::string& text : samples.paths) {
    const std::optional<access::RequestPath> path = access::RequestPath::parse(text);
    for (const std::string& method : samples.methods) {
      if (!path ||
          !covers(rule.pattern, method, path->readings[0], access::PatternUse::restriction))
        continue;
      if ((tried += before.size() + after.size()) > most_requests_tried) return differs;
      const Decision was = decide_request(before, method, *path).decision;
      const Decision now = decide_request(after, method, *path).decision;
      differs |= was != now;
      if (shown.emplace(was, now).second)
        both.note(Change::Kind::request, method + " " + url_of(endpoint, text), occasion.command,
                  was, now);
    }
  }
  return differs;
}

bool has_no_effect(const RequestRule& rule, const Policy& its_side, const Policy& other_side) {
  const auto when_of = [](const RequestRule& of, const Policy& side) {
    return of.when ? side.conditions[*of.when].text() : "";
  };
  return rule.decision == Decision::allow ||
         std::ranges::any_of(other_side.requests, [&](const RequestRule& other) {
           return other.decision >= rule.decision && surely_includes(other, rule) &&
                  (!other.when || when_of(other, other_side) == when_of(rule, its_side));
         });
}

void compare_credentials(Comparison& both) {
  const auto meaning = [](const policy::CredentialRule& rule, const Policy& side) {
    return rule.standing == policy::Standing::trusted ? summary(rule, side) : "";
  };
  for (const auto& [rule, side] : both.changed(&Policy::credentials, meaning)) {
    if (rule->standing != policy::Standing::trusted) continue;
    const bool is_new = side == &both.after;
    both.note({.kind = Change::Kind::credential,
               .subject = summary(*rule, *side),
               .old_value = is_new ? "withheld" : "sent",
               .new_value = is_new ? "sent" : "withheld",
               .is_looser = is_new});
  }
}

}  // namespace

void compare_requests(Comparison& both,
                      const std::function<std::vector<Occasion>()>& find_occasions) {
  compare_credentials(both);
  const auto changed =
      both.changed(&Policy::requests,
                   [](const RequestRule& rule, const Policy& side) { return summary(rule, side); });
  if (changed.empty()) return;
  std::vector<Occasion> occasions = find_occasions();
  occasions.insert(occasions.begin(), Occasion{});
  std::size_t pairs = 0;
  for (const auto& [rule, side] : changed) {
    if (pairs > most_pairs_compared) {
      both.doubt(*rule, summary(*rule, *side));
      continue;
    }
    pairs += (both.before.requests.size() + both.after.requests.size()) * occasions.size();
    if (has_no_effect(*rule, *side, side == &both.before ? both.after : both.before)) continue;
    std::set<std::pair<Decision, Decision>> shown;
    bool differs = false;
    for (const Occasion& occasion : occasions) {
      for (const access::Endpoint& endpoint : sample_endpoints(rule->site))
        differs |= compare_at(both, *rule, endpoint, occasion, shown);
    }
    if (!differs) both.doubt(*rule, summary(*rule, *side));
  }
}

}  // namespace vaultc::lint
