#include "backends/windows/windows.hpp"

#include <set>

#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::windows {
namespace {

using access::Access;
using access::Decision;
using plan::Fidelity;
using Action = AclStep::Action;

std::string native(std::string_view path) { return replace_all(path, "/", "\\"); }

Json token_json() {
  return {{"write_restricted", true},
          {"drop_privileges", true},
          {"disable_groups", Json::array({"S-1-5-32-544", "S-1-5-32-547", "S-1-5-32-551"})},
          {"restricting_sids", Json::array({"launch", "logon", "S-1-1-0"})},
          {"integrity", "low"}};
}

Json environment_json(const plan::Plan& plan) {
  Json hide = Json::array();
  Json protect = Json::array();
  Json keep = Json::array();
  for (const access::VariableEntry& entry : plan.variables.entries) {
    if (entry.decision != Decision::allow)
      (entry.standing == access::Standing::protection ? protect : hide).push_back(entry.name);
    if (entry.decision == Decision::allow && entry.standing == access::Standing::trusted)
      keep.push_back(entry.name);
  }
  return {
      {"hide", hide},
      {"hide_unless_kept", protect},
      {"keep", keep},
      {"set", {{"TEMP", native(plan.temporary_folder)}, {"TMP", native(plan.temporary_folder)}}}};
}

plan::Grade grade_path(const plan::Plan& plan, const plan::PlannedRule& rule) {
  plan::Grade reads = {Fidelity::not_enforced, "a restricted token confines only writes"};
  if (rule.rule == plan.read_inside_rule) return reads;
  for (const access::PathEntry* entry : rule.paths) {
    const bool is_grant = entry->decision == Decision::allow;
    const bool has_glob = entry->pattern.is_glob() ||
                          std::ranges::any_of(entry->unless, &access::PathPattern::is_glob);
    if (!is_grant && entry->access != access::AccessSet{Access::write}) return reads;
    if (!is_grant && entry->pattern.is_glob())
      return {Fidelity::not_enforced, "an ACL cannot hold a glob"};
    if (is_grant && has_glob) return {Fidelity::stricter, "an ACL cannot hold a glob"};
    const bool takes_away = !is_grant || (entry->rule->is_written() && !entry->unless.empty());
    if (takes_away)
      return {Fidelity::at_launch, "an ACL covers the files that exist when the command starts"};
  }
  return {};
}

}  // namespace

std::vector<AclStep> acl_steps(const plan::Plan& plan) {
  std::vector<AclStep> steps;
  std::set<std::string> pinned;
  const auto is_writable = [&](const plan::Place* place) {
    const auto is_sure = [](const access::PathEntry& entry) {
      return entry.grants(Access::write) && !entry.pattern.is_glob() &&
             std::ranges::none_of(entry.unless, &access::PathPattern::is_glob);
    };
    return place != nullptr && place->can(Access::write) &&
           is_opened_in_each_version(plan.files.covering(place->path), is_sure);
  };
  const auto is_in_home = [&](const plan::Place& place) {
    return is_within(parent_path(place.path), plan.home, PathStyle::windows);
  };
  for (const plan::Place& place : plan.places) {
    const bool in_writable = is_writable(plan.parent_of(place));
    const auto written = std::ranges::find_if(
        place.rules, [](const access::RuleRef& rule) { return rule->is_written(); });
    const std::string rule = (written != place.rules.end() ? *written : place.rules[0])->place();
    if (is_writable(&place)) {
      if (!in_writable)
        steps.push_back({place.path, Action::allow_write, place.path != plan.workspace, rule});
    } else if (in_writable || (is_in_home(place) && written != place.rules.end() &&
                               (*written)->decision != Decision::allow)) {
      // Even outside the grants, since parts of the home folder are labelled Low already.
      steps.push_back({place.path, Action::deny_write, false, rule});
      for (std::string_view above = parent_path(place.path); is_writable(plan.place_of(above));
           above = parent_path(above)) {
        if (pinned.insert(fold_case(above)).second)
          steps.push_back({std::string(above), Action::deny_delete, false, rule});
        if (parent_path(above) == above) break;
      }
    }
  }
  std::ranges::stable_sort(
      steps, {}, [](const AclStep& step) { return std::pair(step.action, fold_case(step.path)); });
  return steps;
}

plan::FidelityReport fidelity(const plan::Plan& plan, plan::Graded graded) {
  plan::FidelityReport report =
      grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
        const bool allows = rule.rule->decision == Decision::allow;
        switch (rule.kind) {
          case plan::RuleKind::path: return grade_path(plan, rule);
          case plan::RuleKind::limit:
          case plan::RuleKind::variable: return {};
          case plan::RuleKind::request:
            return {Fidelity::not_enforced, "Windows has no gateway to read requests"};
          case plan::RuleKind::credential:
            return {Fidelity::stricter, "Windows has no gateway, so the secret is never sent"};
          case plan::RuleKind::host:
            return {Fidelity::not_enforced,
                    "the firewall knows no names, needs elevation, and does not follow child "
                    "processes"};
          case plan::RuleKind::syscall: break;
        }
        return {allows ? Fidelity::stricter : Fidelity::not_enforced,
                "system call rules are for Linux"};
      });
  for (const access::RuleRef& rule : plan.port_rules)
    report.push_back(
        {rule, Fidelity::not_enforced,
         "the command shares the host's network, so each port that it listens on is open"});
  return report;
}

std::string compile(const plan::Plan& plan) {
  constexpr std::string_view actions[] = {"deny-write", "deny-delete", "allow-write"};
  Json acl = Json::array();
  Json undo = Json::array();
  for (const AclStep& step : acl_steps(plan)) {
    acl.push_back({{"path", native(step.path)},
                   {"action", actions[static_cast<int>(step.action)]},
                   {"sid", "launch"},
                   {"create", step.create},
                   {"needs_elevation", false},
                   {"rule", step.rule}});
    const Json removal = {{"step", "remove-acl-entries"}, {"path", native(step.path)}};
    if (!contains(undo, removal)) undo.push_back(removal);
  }
  Json firewall = Json::array();
  if (plan.hosts.is_closed()) {
    firewall.push_back({{"action", "block"},
                        {"direction", "out"},
                        {"program", "command"},
                        {"needs_elevation", true}});
    undo.push_back({{"step", "remove-firewall-rules"}});
  }
  Json unenforced = Json::array();
  for (const plan::RuleFidelity& line : plan::unenforced(fidelity(plan)))
    unenforced.push_back(line.rule->place() + ": " + line.rule->summary);
  Json job = {{"kill_on_close", true},
              {"breakaway", false},
              {"ui_limits",
               Json::array({"desktop", "display-settings", "exit-windows", "global-atoms",
                            "handles", "read-clipboard", "system-parameters", "write-clipboard"})}};
  for (const access::Resource resource : access::every_resource) {
    if (const std::optional<access::Bound> bound = plan.limits.smallest(resource))
      job["limits"][std::string(name_of(resource))] = {
          {"most", bound->most}, {"rule", bound->rule->summary + " at " + bound->rule->place()}};
  }
  // A vault-exec that knows only version 1 would pass over the limits.
  return dump_json({{"version", job.contains("limits") ? 2 : 1},
                    {"workspace", native(plan.workspace)},
                    {"working_folder", native(plan.working_folder)},
                    {"command", plan.command},
                    {"token", token_json()},
                    {"acl", acl},
                    {"firewall", firewall},
                    {"job", job},
                    {"separate_desktop", true},
                    {"conpty", true},
                    {"environment", environment_json(plan)},
                    {"undo", undo},
                    {"not_enforced", unenforced}},
                   2) +
         "\n";
}

}  // namespace vaultc::windows
