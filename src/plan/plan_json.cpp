#include <cerrno>

#include "base/json.hpp"
#include "plan/plan.hpp"

namespace vaultc::plan {
namespace {

template <typename Pattern>
Json texts_of(const std::vector<Pattern>& patterns) {
  Json texts = Json::array();
  for (const Pattern& pattern : patterns) texts.push_back(pattern.text());
  return texts;
}

template <typename Entry>
Json describe_entry(const Entry& entry, Json fields) {
  constexpr std::string_view standings[] = {"base",       "protection",    "trusted",
                                            "raise-only", "accepted-only", "edited-only"};
  fields["decision"] = name_of(entry.decision);
  fields["standing"] = standings[static_cast<int>(entry.standing)];
  fields["rule"] = entry.rule->place();
  return fields;
}

template <typename Item, typename Describe>
Json array_of(const std::vector<Item>& items, const Describe& describe) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(describe(item));
  return array;
}

}  // namespace

std::string to_json(const Plan& plan) {
  constexpr std::string_view kinds[] = {"missing", "file", "folder", "link", "socket", "device"};
  constexpr std::string_view backings[] = {"host", "created", "temporary", "scratch"};
  Json out = {
      {"version", 1},      {"platform", name_of(plan.platform)},    {"workspace", plan.workspace},
      {"home", plan.home}, {"working_folder", plan.working_folder}, {"command", plan.command}};
  out["read_default"] = name_of(access::Join().result(plan.files.read_fallback()));
  out["paths"] = array_of(plan.files.entries(), [](const access::PathEntry& entry) {
    Json fields = describe_entry(entry, {{"path", entry.pattern.text()},
                                         {"access", entry.access.names()},
                                         {"unless", texts_of(entry.unless)}});
    if (entry.is_scratch) fields["scratch"] = true;
    return fields;
  });
  out["places"] = array_of(plan.places, [&](const Place& place) {
    return Json{{"path", place.path},
                {"kind", kinds[static_cast<int>(place.kind)]},
                {"backing", backings[static_cast<int>(place.backing)]},
                {"allowed", place.allowed.names()}};
  });
  out["watched"] = array_of(plan.watches, [](const Watch& watch) { return watch.path; });
  out["host_default"] = name_of(access::Join().result(plan.hosts.fallback));
  out["hosts"] = array_of(plan.hosts.entries, [](const access::HostEntry& entry) {
    return describe_entry(entry, {{"host", entry.host.text()},
                                  {"ports", entry.ports.text()},
                                  {"unless", texts_of(entry.unless)}});
  });
  // These two are left out where there are none, as in the first release.
  const auto pattern_fields = [](const access::RequestPattern& pattern) {
    return Json{{"methods", pattern.methods}, {"path", pattern.path}};
  };
  for (const access::RequestEntry& entry : plan.hosts.requests) {
    Json fields = {{"host", entry.site.host.text()}, {"ports", entry.site.ports.text()}};
    fields.update(pattern_fields(entry.pattern));
    fields["unless"] = array_of(entry.unless, pattern_fields);
    out["requests"].push_back(describe_entry(entry, std::move(fields)));
  }
  for (const access::CredentialEntry& entry : plan.hosts.credentials) {
    out["credentials"].push_back({{"host", entry.site.host.text()},
                                  {"ports", entry.site.ports.text()},
                                  {"name", entry.variable},
                                  {"rule", entry.rule->place()}});
  }
  const auto named = [](const auto& entry) {
    return describe_entry(entry, {{"name", entry.name}});
  };
  out["variables"] = array_of(plan.variables.entries, named);
  out["unlisted_syscall"] =
      plan.syscalls.unlisted == access::UnlistedSyscall::kill ? "kill" : "errno";
  out["syscalls"] = array_of(plan.syscalls.entries, named);
  for (const access::Resource resource : access::every_resource) {
    if (const std::optional<access::Bound> bound = plan.limits.smallest(resource))
      out["limits"][std::string(name_of(resource))] = {{"most", bound->most},
                                                       {"rule", bound->rule->place()}};
  }
  return dump_json(out, 2) + "\n";
}

}  // namespace vaultc::plan
