#include "exec/windows/plan_file.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

namespace vaultc::win {
namespace {

using Json = nlohmann::json;

constexpr std::string_view actions[] = {"deny-write", "deny-delete", "allow-write"};
// In the order of their bits, from JOB_OBJECT_UILIMIT_HANDLES on.
constexpr std::string_view ui_limit_names[] = {
    "handles",          "read-clipboard", "write-clipboard", "system-parameters",
    "display-settings", "global-atoms",   "desktop",         "exit-windows"};

void insist(bool holds, const std::string& problem) {
  if (!holds) throw std::runtime_error("the plan is refused: " + problem);
}

template <std::size_t count>
unsigned index_in(const std::string_view (&names)[count], const std::string& name) {
  const auto* found = std::ranges::find(names, name);
  insist(found != std::end(names), "it has the unknown word " + Json(name).dump());
  return static_cast<unsigned>(found - names);
}

std::string checked_path(const Json& value) {
  std::string path = value;
  const bool is_absolute =
      path.size() > 2 && (path.substr(1, 2) == ":\\" || path.starts_with("\\\\"));
  const bool is_plain = std::ranges::none_of(path, [](unsigned char c) { return c < ' '; }) &&
                        (path + "\\").find("\\..\\") == std::string::npos;
  insist(is_absolute && is_plain, value.dump() + " is not a plain absolute path");
  return path;
}

TokenSettings token_of(const Json& token) {
  // Older plans say "medium", which would leave deleting unconfined; they too run at low.
  insist(token.at("write_restricted") == true && token.at("drop_privileges") == true &&
             (token.at("integrity") == "low" || token.at("integrity") == "medium"),
         "its token is not a restricted one");
  TokenSettings settings{token.at("disable_groups"), token.at("restricting_sids")};
  insist(std::ranges::count(settings.restricting_sids, "launch") == 1,
         "its token lacks the launch's SID");
  return settings;
}

JobLimits limits_of(const Json& limits) {
  constexpr std::string_view names[] = {"memory", "processes", "seconds"};
  JobLimits found;
  std::optional<Limit>* const fields[] = {&found.memory, &found.processes, &found.seconds};
  for (const auto& item : limits.items()) {
    const Json& most = item.value().at("most");
    const bool is_count = item.key() != "memory";
    insist(most.is_number_unsigned() && most != 0 &&
               (!is_count || most <= std::numeric_limits<std::uint32_t>::max()),
           "its limit on " + Json(item.key()).dump() + " is out of range");
    *fields[index_in(names, item.key())] = Limit{.most = most, .rule = item.value().at("rule")};
  }
  return found;
}

PlanFile plan_of(const Json& root) {
  // Version 2 is version 1 with limits.
  const bool has_limits = root.at("job").contains("limits");
  insist(root.at("version") == (has_limits ? 2 : 1), "its version is not 1, or 2 with limits");
  const Json& environment = root.at("environment");
  PlanFile plan{.working_folder = checked_path(root.at("working_folder")),
                .command = root.at("command"),
                .token = token_of(root.at("token")),
                .blocks_network = !root.at("firewall").empty(),
                .separate_desktop = root.at("separate_desktop"),
                .conpty = root.at("conpty"),
                .environment = {environment.at("hide"), environment.at("hide_unless_kept"),
                                environment.at("keep"), environment.at("set")},
                .not_enforced = root.at("not_enforced")};
  insist(root.at("job").at("kill_on_close") == true && root.at("job").at("breakaway") == false,
         "its job would let processes outlive it");
  for (const Json& limit : root.at("job").at("ui_limits"))
    plan.ui_limits |= 1U << index_in(ui_limit_names, limit);
  if (has_limits) plan.limits = limits_of(root.at("job").at("limits"));
  for (const Json& rule : root.at("firewall"))
    insist(rule.at("action") == "block" && rule.at("direction") == "out" &&
               rule.at("program") == "command",
           "it has an unknown firewall rule");

  std::set<std::string> undone;
  for (const Json& step : root.at("undo"))
    undone.insert(step.at("step") == "remove-acl-entries" ? step.at("path") : step.at("step"));
  insist(!plan.blocks_network || undone.contains("remove-firewall-rules"),
         "it does not undo its firewall rule");
  for (const Json& step : root.at("acl")) {
    plan.acl.push_back({checked_path(step.at("path")),
                        static_cast<AclStep::Action>(index_in(actions, step.at("action"))),
                        step.at("create")});
    insist(step.at("sid") == "launch" && undone.contains(plan.acl.back().path),
           "it has an ACL step that would not be undone");
  }
  insist(std::ranges::is_sorted(plan.acl, {}, &AclStep::action),
         "its ACL steps are not in canonical order");
  return plan;
}

}  // namespace

PlanFile parse_plan(std::string_view text) {
  const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) {
    insist(depth < 10, "it nests too deeply");
    return true;
  };
  try {
    return plan_of(Json::parse(text, is_shallow));
  } catch (const Json::exception& error) {
    throw std::runtime_error(std::string("the plan is refused: ") + error.what());
  }
}

std::string describe(const PlanFile& plan) {
  std::string text = "write the undo journal\n";
  for (const AclStep& step : plan.acl) {
    text += "acl: " + std::string(actions[static_cast<int>(step.action)]) + " " + step.path +
            (step.action == AclStep::Action::allow_write ? ", and label it Low\n" : "\n");
  }
  if (plan.blocks_network)
    text += "firewall: block the program's outbound traffic (needs elevation)\n";
  text += "token: write-restricted, at low integrity, without privileges\n";
  text += "canary: writing and deleting outside the grants must fail\n";
  text += "environment: hide " + Json(plan.environment.hide).dump() + " and " +
          std::to_string(plan.environment.hide_unless_kept.size()) + " secret-looking names, set " +
          Json(plan.environment.set).dump() + "\n";
  if (plan.separate_desktop) text += "desktop: a separate one\n";
  if (plan.conpty) text += "console: a pseudo console, if all three streams are a console\n";
  text += "job: kill-on-close, without";
  for (std::size_t bit = 0; bit < std::size(ui_limit_names); ++bit) {
    if ((plan.ui_limits >> bit & 1U) != 0) (text += " ") += ui_limit_names[bit];
  }
  const auto add_limit = [&](const std::optional<Limit>& limit, const char* unit) {
    if (limit) text += "\nlimit: " + std::to_string(limit->most) + unit;
  };
  add_limit(plan.limits.memory, " bytes of memory");
  add_limit(plan.limits.processes, " processes");
  add_limit(plan.limits.seconds, " seconds");
  return text + "\nrun: " + Json(plan.command).dump() + "\nundo\n";
}

}  // namespace vaultc::win
