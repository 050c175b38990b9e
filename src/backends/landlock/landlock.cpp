#include "backends/landlock/landlock.hpp"

#include <map>
#include <set>

#include "base/json.hpp"

namespace vaultc::landlock {
namespace {

using access::Access;
using plan::Fidelity;
using plan::Place;

std::uint64_t handled_rights(int abi) {
  return (right::refer - 1) | (abi >= 2 ? right::refer : 0) | (abi >= 3 ? right::truncate : 0) |
         (abi >= 5 ? right::control_device : 0) | (abi >= 9 ? right::reach_socket : 0);
}

}  // namespace

std::uint64_t rights_for(Access access) {
  switch (access) {
    case Access::read: return right::read_file;
    case Access::write:
      return right::write_file | right::change_folder | right::refer | right::truncate |
             right::control_device;
    case Access::execute: return right::execute;
    case Access::connect: return right::reach_socket;
  }
  return 0;
}

namespace {

// Whether `place`, which lacks an access that its parent has, can be left out of the grant.
bool can_carve(const Place& place, const Place& parent, Access access, const Options& options) {
  if (access == Access::execute) return place.can(Access::read);  // else it cannot run anyway
  return access == Access::connect || (access == Access::read && !options.under_mounts &&
                                       parent.can(Access::read) && !parent.can(Access::write));
}

using Rights = std::map<std::pair<std::string, std::set<std::string>>, std::uint64_t>;

void add_grants(Rights& rights, const plan::Plan& plan, Access access, const Options& options) {
  std::map<const Place*, const Place*> grant_of;  // the outermost place of each granted stretch
  std::map<std::string, std::set<std::string>> carved;
  for (const Place& place : plan.places) {
    const Place* parent = plan.parent_of(place);
    // Without mounts, `/dev/shm`, the terminals and a scratch folder are the host's.
    const bool is_private_by_mounts = place.path == "/dev/shm" || place.path == "/dev/pts" ||
                                      place.backing == plan::Backing::scratch;
    const bool is_shared = !options.under_mounts && is_private_by_mounts && access == Access::write;
    const Place* outer = grant_of.contains(parent) ? grant_of.at(parent) : nullptr;
    if (outer == nullptr && place.can(access) && !is_shared) grant_of[&place] = &place;
    if (outer == nullptr) continue;
    if (place.can(access) || !can_carve(place, *parent, access, options)) {
      grant_of[&place] = outer;
      continue;
    }
    for (std::string_view path = place.path; path != outer->path; path = parent_path(path))
      carved[std::string(parent_path(path))].emplace(base_name(path));
  }
  for (const auto& [place, outermost] : grant_of) {
    if (place != outermost) continue;
    if (!carved.contains(place->path)) rights[{place->path, {}}] |= rights_for(access);
    if (access == Access::read) rights[{place->path, {}}] |= right::read_folder;
  }
  for (const auto& [folder, names] : carved) rights[{folder, names}] |= rights_for(access);
}

plan::Grade grade_path(const plan::Plan& plan, const plan::PlannedRule& rule,
                       const Options& options) {
  plan::Grade grade = grade_at_launch(plan, rule);
  for (const access::PathEntry* entry : rule.paths) {
    const Place* around = plan.place_of(
        entry->pattern.is_glob() ? entry->pattern.root : parent_path(entry->pattern.root));
    const auto meets_writable = [&](const Place& place) {
      return place.can(Access::write) && entry->pattern.is_glob() &&
             entry->pattern.may_reach_into(place.path);
    };
    const bool in_writable = (around != nullptr && around->can(Access::write)) ||
                             std::ranges::any_of(plan.places, meets_writable);
    if (entry->restricts(Access::write) && in_writable)
      return {Fidelity::not_enforced, "Landlock cannot take rights away inside a writable folder"};
    if (entry->restricts(Access::read) && options.under_mounts)
      return {Fidelity::not_enforced, "mounts hide this"};
    const bool is_in_proc = is_within(entry->pattern.root, "/proc");
    if (entry->restricts(Access::write) && is_in_proc && options.under_mounts)
      return {Fidelity::not_enforced, "mounts guard the sandbox's own /proc"};
    if (entry->restricts(Access::execute) && in_writable)
      grade = worse(
          grade,
          {Fidelity::at_launch,
           "it covers what has that name at launch, and files made later beside it cannot run"});
    if (entry->access == access::AccessSet{Access::connect} && options.abi < 9)
      return {Fidelity::not_enforced, "Landlock reaches Unix sockets from ABI 9"};
    if (!entry->unless.empty() && entry->decision == access::Decision::allow &&
        entry->grants(Access::write) && entry->rule->is_written()) {
      return {Fidelity::not_enforced, "Landlock cannot take rights away inside a writable folder"};
    }
  }
  return grade;
}

Json rules_json(const Ruleset& ruleset, const std::function<Json(std::uint64_t)>& names) {
  Json rules = Json::array();
  for (const Rule& rule : ruleset.rules) {
    rules.push_back({{"path", rule.path}, {"access", names(rule.rights)}});
    if (!rule.except.empty()) rules.back()["each_entry_except"] = rule.except;
  }
  return rules;
}

}  // namespace

Ruleset compile(const plan::Plan& plan, const Options& options) {
  Ruleset ruleset{.abi = options.abi,
                  .handled = handled_rights(options.abi),
                  .closes_tcp = options.abi >= 4 && !options.under_mounts,
                  .is_scoped = options.abi >= 6};
  Rights rights;
  for (const Access access : access::every_access) add_grants(rights, plan, access, options);
  if (options.under_mounts) {
    rights[{"/", {}}] |= right::read_folder;
    rights[{"/proc", {}}] |= right::read_file | right::write_file | right::truncate;
  }
  for (const auto& [key, granted] : rights) {
    if ((granted & ruleset.handled) != 0)
      ruleset.rules.push_back(
          {key.first, granted & ruleset.handled, {key.second.begin(), key.second.end()}});
  }
  return ruleset;
}

plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options, plan::Graded graded) {
  return grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::path) return grade_path(plan, rule, options);
    return {Fidelity::not_enforced, rule.kind == plan::RuleKind::host
                                        ? "Landlock knows no hosts"
                                        : "Landlock confines only files"};
  });
}

std::string to_json(const plan::Plan& plan, int abi) {
  const auto names = [](std::uint64_t rights) {
    constexpr std::string_view all[] = {
        "execute",   "write_file", "read_file", "read_dir",  "remove_dir",  "remove_file",
        "make_char", "make_dir",   "make_reg",  "make_sock", "make_fifo",   "make_block",
        "make_sym",  "refer",      "truncate",  "ioctl_dev", "resolve_unix"};
    Json list = Json::array();
    for (std::size_t bit = 0; bit < std::size(all); ++bit) {
      if ((rights >> bit & 1) != 0) list.push_back(all[bit]);
    }
    return list;
  };
  const Ruleset alone = compile(plan, {.abi = abi});
  return dump_json({{"version", 1},
                    {"abi", abi},
                    {"handled_access_fs", names(alone.handled)},
                    {"handled_access_net",
                     alone.closes_tcp ? Json::array({"bind_tcp", "connect_tcp"}) : Json::array()},
                    {"scoped", alone.is_scoped ? Json::array({"abstract_unix_socket", "signal"})
                                               : Json::array()},
                    {"rules", rules_json(alone, names)},
                    {"rules_under_bwrap", rules_json(compile(plan, {abi, true}), names)}},
                   2) +
         "\n";
}

}  // namespace vaultc::landlock
