#include "agents/import.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "policy/pattern.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;

void import_managed_rule(Imported& out, const Json& rule) {
  policy::Pattern pattern;
  for (const Json& position : rule.at("pattern")) {
    pattern.elements.push_back(position.contains("token")
                                   ? policy::Element::literal(position.at("token"))
                                   : policy::Element{.literals = position.at("any_of")});
  }
  const std::string written = rule.at("decision");
  const std::optional<Decision> decision =
      access::parse_decision(written == "prompt-user" ? "prompt" : written);
  if (!decision || decision == Decision::allow)
    return out.leave_out(dump_json(rule), "Codex does not take this decision either", true);
  std::vector<std::string> more;
  if (rule.contains("justification"))
    more.push_back("justification = " +
                   starlark_quote(rule.at("justification").get<std::string>()));
  if (member(rule, "canonical_matching") == true) more.emplace_back("canonical_matching = True");
  out.add("prefix_rule", pattern.text(), *decision, join(more, ", "));
}

void import_mode(Imported& out, const std::string& mode) {
  if (mode == "read-only") out.add("defaults", "sandbox = \"read-only\"");
  if (mode == "danger-full-access") out.leave_out(mode, "vaultc never leaves the sandbox", false);
}

void import_path(Imported& out, const std::string& path, const Json& access) {
  if (access.is_object()) {
    for (const auto& [name, inner] : access.get_ref<const Json::object_t&>())
      import_path(out, name == "." ? path : child_path(path, name), inner);
  } else if (path.starts_with(':')) {
    if (path != ":minimal")
      out.leave_out(path, "vaultc has no such place", access == "deny" || access == "none");
  } else if (access == "write") {
    out.add_path(path, "", Decision::allow);
  } else if (access == "read") {
    out.add_path(path, "read", Decision::allow);
    if (path.starts_with("./")) out.add_path(path, "write", Decision::forbidden);
    if (path == ".") out.add("defaults", "sandbox = \"read-only\"");
  } else {
    out.add_path(path, "", Decision::forbidden);
  }
}

void import_profile_network(Imported& out, const Json& network, const std::string& prefix) {
  const bool is_enabled = member(network, "enabled") == true;
  const Json& domains = member(network, "domains");
  if (is_enabled && domains.empty()) out.add("network_rule", "\"*\"");
  for (const auto& item : domains.items()) {
    // `**.name` is the name and its subdomains.
    const std::string& key = item.key();
    for (const std::string& host :
         key.starts_with("**.") ? std::vector{key.substr(1), key.substr(3)} : std::vector{key}) {
      if (item.value() != "allow" || is_enabled)
        out.add("network_rule", starlark_quote(host),
                item.value() == "allow" ? Decision::allow : Decision::forbidden);
    }
  }
  for (const auto& item : member(network, "unix_sockets").items())
    out.add_path(item.key(), "connect",
                 item.value() == "allow" ? Decision::allow : Decision::forbidden);
  if (member(network, "mode") == "limited")
    out.leave_out(prefix + "mode", "vaultc does not look at HTTP methods", true);
  out.leave_out_others(network, prefix, "enabled mode domains unix_sockets allow_local_binding",
                       "mitm");
}

void import_profile(Imported& out, const Json& profiles, const std::string& name, int depth = 0) {
  if (name.starts_with(':')) return import_mode(out, name.substr(1));
  const Json& profile = member(profiles, name.c_str());
  const std::string prefix = "permissions." + name + ".";
  if (profile.is_null() || depth > 20)
    return out.leave_out("permissions." + name, "this profile is missing, or extends itself", true);
  const Json& files = member(profile, "filesystem");
  if (profile.contains("extends")) {
    import_profile(out, profiles, profile.at("extends"), depth + 1);
  } else {
    out.add("defaults", "sandbox = \"read-only\"");  // a profile grants only what it lists
    if (member(files, ":root").is_null() && member(files, "/").is_null())
      out.add("defaults", "read_outside = False");
  }
  for (const auto& item : member(profile, "workspace_roots").items()) {
    if (item.value() == true) out.add_path(item.key(), "", Decision::allow);
  }
  for (const auto& item : files.items()) {
    const std::string& key = item.key();
    if (key != "glob_scan_max_depth")
      import_path(out,
                  key == ":workspace_roots" || key == ":project_roots" ? "."
                  : key == ":root"                                     ? "/"
                                                                       : key,
                  item.value());
  }
  import_profile_network(out, member(profile, "network"), prefix + "network.");
  out.leave_out_others(profile, prefix, "description extends workspace_roots filesystem network");
}

}  // namespace

Imported import_codex(const Json& settings) {
  Imported out;
  for (const Json& rule : member(member(settings, "rules"), "prefix_rules"))
    import_managed_rule(out, rule);
  if (settings.contains("default_permissions") && !settings.contains("sandbox_mode")) {
    import_profile(out, member(settings, "permissions"), settings.at("default_permissions"));
  } else {
    const std::string mode = settings.value("sandbox_mode", "workspace-write");
    import_mode(out, mode);
    const Json& writing =
        member(settings, mode == "workspace-write" ? "sandbox_workspace_write" : "");
    for (const std::string& root : strings_at(writing, "writable_roots"))
      out.add_path(root, "", Decision::allow);
    if (member(writing, "network_access") == true) out.add("network_rule", "\"*\"");
    if (settings.contains("permissions"))
      out.leave_out("permissions", "no profile is selected by default_permissions", false);
  }
  const Json& environment = member(settings, "shell_environment_policy");
  for (const std::string& name : strings_at(environment, "exclude"))
    out.add("env_rule", starlark_quote(name), Decision::forbidden);
  out.leave_out_others(environment, "shell_environment_policy.", "exclude", "include_only inherit");
  for (const auto& item : settings.items()) {
    if (is_listed("approval_policy profiles experimental_network", item.key()) ||
        item.key().starts_with("allowed_")) {
      out.leave_out(item.key(), "vaultc has no equivalent",
                    item.key() != "approval_policy" && item.key() != "profiles");
    }
  }
  return out;
}

}  // namespace vaultc::agents
