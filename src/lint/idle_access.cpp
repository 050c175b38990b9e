#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/samples.hpp"

namespace vaultc::lint {
namespace {

using access::HostPattern;
using policy::Decision;
using policy::HostRule;
using policy::PathRule;

bool includes(const HostPattern& outer, const HostPattern& inner) {
  const std::vector<std::string> samples = sample_hosts(inner);
  const bool is_wider_kind =
      inner.kind != HostPattern::Kind::any || outer.kind == HostPattern::Kind::any;
  return is_wider_kind &&
         std::ranges::all_of(samples, [&](const std::string& host) { return outer.matches(host); });
}

bool overlaps(const HostPattern& a, const HostPattern& b) {
  return includes(a, b) || includes(b, a);
}

template <typename Rule>
bool may_stand_in(const Rule& other, const Rule& rule) {
  return &other != &rule && other.decision >= rule.decision &&
         (!other.when || other.when == rule.when);
}

// The texts under which a pattern that includes `pattern` is filed; blocks and `*` share one.
std::vector<std::string> wider_keys(const HostPattern& pattern) {
  std::vector<std::string> keys = {""};
  if (pattern.name.empty()) return keys;
  keys.push_back(pattern.text());
  for (std::size_t dot = 0; (dot = pattern.name.find('.', dot)) != std::string::npos; ++dot)
    keys.push_back("*" + pattern.name.substr(dot));
  return keys;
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

void report_idle_exception(Inspection& inspection, const policy::Rule& rule,
                           const std::string& text) {
  inspection.report(
      rule.call, "idle-unless",
      format_text("{} excepts nothing that this rule covers", shorten(starlark_quote(text))),
      "name something inside what the rule covers");
}

bool includes(const access::PathPattern& outer, const access::PathPattern& inner) {
  return outer == inner || outer.covers(inner.root);
}

}  // namespace

void check_idle_hosts(Inspection& inspection) {
  const std::vector<HostRule>& rules = inspection.policy.hosts;
  std::multimap<std::string, const HostRule*> live;
  for (const HostRule& rule : rules)
    live.emplace(rule.host.name.empty() ? "" : rule.host.text(), &rule);
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
    for (const HostPattern& exception : rule->unless) {
      if (!overlaps(rule->host, exception))
        report_idle_exception(inspection, *rule, exception.text());
    }
    std::vector<const HostRule*> covers;
    for (const std::string& key : wider_keys(rule->host)) {
      for (auto [at, end] = live.equal_range(key); at != end; ++at) {
        const HostRule& other = *at->second;
        // Only a rule that names them opens private addresses and the host's loopback.
        const bool opens_less =
            other.decision != Decision::forbidden && other.host.kind == HostPattern::Kind::any &&
            (rule->host.kind == HostPattern::Kind::block || rule->host.name == "localhost");
        const auto spares = [&](const HostPattern& exception) {
          return overlaps(exception, rule->host) && !contains(rule->unless, exception);
        };
        if (may_stand_in(other, *rule) && other.is_catch_all() == rule->is_catch_all() &&
            includes(other.host, rule->host) && !opens_less &&
            std::ranges::none_of(other.unless, spares)) {
          covers.push_back(&other);
        }
      }
    }
    const HostRule* cover = cover_of_ports(*rule, covers);
    if (cover == nullptr || rule->call.source->is_embedded()) continue;
    report_covered(inspection, *rule, *cover);
    auto own = live.lower_bound(rule->host.name.empty() ? "" : rule->host.text());
    while (own->second != &*rule) ++own;
    live.erase(own);
  }
}

void check_idle_paths(Inspection& inspection) {
  const policy::Policy& policy = inspection.policy;
  if (policy.paths.empty()) return;
  const compile::Site site{
      .workspace = "/(workspace)", .home = "/(home)", .working_folder = "/(workspace)"};
  const access::Files protections = abstract_files({}, load::base_profile(), site, {});
  const access::Files files = abstract_files(
      policy, {}, site, policy::Conditions(policy.conditions.size(), policy::Fit::all));
  // With no disk, each rule has one entry, in order.
  std::map<const access::PathEntry*, const PathRule*> live;
  for (const access::PathEntry& entry : files.entries()) {
    if (entry.rule->is_written()) live.emplace(&entry, &policy.paths[live.size()]);
  }
  const std::vector<std::pair<const access::PathEntry*, const PathRule*>> all(live.rbegin(),
                                                                              live.rend());
  for (const auto& pair : all) {
    const access::PathEntry& entry = *pair.first;
    const PathRule& rule = *pair.second;
    // The workspace may lie anywhere, so paths from different starting points may always meet.
    const auto start_of = [](const std::string& text) {
      return text[0] == '~' || text[0] == '$' || text[0] == '/' ? text[0] : '.';
    };
    for (std::size_t at = 0; at < entry.unless.size(); ++at) {
      const access::PathPattern& exception = entry.unless[at];
      const bool may_meet = entry.pattern.may_reach_into(exception.root) ||
                            exception.may_reach_into(entry.pattern.root);
      const bool is_comparable = start_of(rule.unless[at]) == start_of(rule.path) ||
                                 (start_of(rule.path) == '.' && !rule.path.starts_with(".."));
      if (!may_meet && is_comparable) report_idle_exception(inspection, rule, rule.unless[at]);
    }
    const bool lifts_something = std::ranges::any_of(
        protections.covering(sample_path(entry.pattern)), [&](const access::PathEntry* protection) {
          return lifts(entry, *protection, PathStyle::posix);
        });
    const PathRule* mildest = nullptr;
    const auto is_covered = [&](access::Access access) {
      const PathRule* strictest = nullptr;
      for (const access::PathEntry* other : files.covering(sample_path(entry.pattern))) {
        const auto found = live.find(other);
        const auto spares = [&](const access::PathPattern& exception) {
          return exception.may_reach_into(entry.pattern.root) && !contains(entry.unless, exception);
        };
        if (found == live.end() || !may_stand_in(*found->second, rule) ||
            !includes(other->pattern, entry.pattern) || std::ranges::any_of(other->unless, spares))
          continue;
        const bool speaks =
            other->decision == Decision::allow
                ? other->grants(access) && (!lifts_something || other->pattern == entry.pattern)
                : other->restricts(access);
        if (speaks && (strictest == nullptr || other->decision > strictest->decision))
          strictest = found->second;
      }
      if (strictest != nullptr && (mildest == nullptr || strictest->decision < mildest->decision))
        mildest = strictest;
      return strictest != nullptr;
    };
    if (rule.call.source->is_embedded() ||
        !std::ranges::all_of(access::every_access, [&](access::Access access) {
          return !entry.access.has(access) || is_covered(access);
        }))
      continue;
    report_covered(inspection, rule, *mildest);
    live.erase(&entry);
  }
}

}  // namespace vaultc::lint
