#include <map>

#include "agents/import.hpp"
#include "base/diagnostic.hpp"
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
  if (mode == "read-only") {
    out.add("defaults", "sandbox = \"read-only\"");
  } else if (mode == "danger-full-access") {
    out.leave_out(mode, "vaultc never leaves the sandbox", false);
  } else if (!is_listed("workspace workspace-write", mode)) {
    throw Error(ErrorCode::bad_settings,
                shorten(starlark_quote(mode)) + " is not one of Codex's sandbox modes");
  }
}

using Table = std::map<std::string, std::string>;  // a path, and "read", "write" or a denial

void flatten(Table& table, const std::string& path, const Json& access) {
  if (!access.is_object()) return void(table[path] = access);
  for (const auto& [name, inner] : access.get_ref<const Json::object_t&>())
    flatten(table, name == "." ? path : child_path(path, name), inner);
}

// There the narrowest entry wins, and here the strictest, so narrower grants become exceptions.
void import_paths(Imported& out, const Table& table, const Origin& origin) {
  for (const auto& entry : table) {
    const std::string& path = entry.first;
    const std::string& access = entry.second;
    const bool is_grant = is_listed("read write", access);
    if (path.starts_with(':')) {
      if (path != ":minimal") out.leave_out(path, "vaultc has no such place", !is_grant);
      continue;
    }
    // A rule against the root would outrank the system's folders, which `:minimal` reopens.
    if (path == "/" && !is_grant) {
      out.add("defaults", "read_outside = False");
      continue;
    }
    std::vector<std::string> reopened;
    // The workspace may later lie in any writable folder.
    bool is_in_writable = path.starts_with("./");
    for (const auto& [other, other_access] : table) {
      if (other.starts_with(':')) continue;
      is_in_writable |= other_access == "write" && origin.is_inside(path, other);
      if ((other_access == "write" || (other_access == "read" && !is_grant)) &&
          origin.is_inside(other, path))
        reopened.push_back(other);
    }
    const std::string unless = reopened.empty() ? "" : "unless = " + starlark_list(reopened);
    if (is_grant) out.add_path(path, access == "read" ? "read" : "", Decision::allow);
    if (!is_grant) out.add_path(path, "", Decision::forbidden, unless);
    if (access == "read" && is_in_writable)
      out.add_path(path, "write", Decision::forbidden, unless);
  }
}

void import_network(Imported& out, const Json& network, const std::string& prefix,
                    bool is_enabled) {
  const Json& domains = member(network, "domains");
  if (is_enabled && domains.empty()) out.add("network_rule", "\"*\"");
  for (const auto& item : domains.items()) {
    // `**.name` is the name and its subdomains.
    const std::string& key = item.key();
    for (const std::string& host :
         key.starts_with("**.") ? std::vector{key.substr(1), key.substr(3)} : std::vector{key}) {
      if (item.value() != "allow") {
        out.restrict_host(host, Decision::forbidden);
      } else if (is_enabled) {
        out.add("network_rule", starlark_quote(host));
      }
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

// The profile laid over those that it extends. What is left in `extends` is a built-in one.
Json merged_profile(const Json& profiles, const std::string& name, int depth = 0) {
  if (name.starts_with(':')) return {{"extends", name}};
  Json own = member(profiles, name.c_str());
  if (own.is_null() || depth > 20)
    throw Error(ErrorCode::bad_settings,
                "the profile " + shorten(starlark_quote(name)) + " is missing, or extends itself");
  if (!own.contains("extends")) return own;
  Json merged = merged_profile(profiles, own.at("extends"), depth + 1);
  own.erase("extends");
  merged.merge_patch(own);
  return merged;
}

// Its domain lists count only where they are switched on.
Json proxy_settings(const Json& settings) {
  const Json& proxy = member(member(settings, "features"), "network_proxy");
  return proxy.is_object() && member(proxy, "enabled") != false ? proxy : Json::object();
}

void import_profile(Imported& out, const Json& settings, const Origin& origin) {
  const std::string name = settings.at("default_permissions");
  const std::string prefix = "permissions." + name + ".";
  const Json profile = merged_profile(member(settings, "permissions"), name);
  const std::string base = profile.value("extends", "");
  std::vector<std::string> roots = {"."};
  for (const auto& item : member(profile, "workspace_roots").items()) {
    if (item.value() == true) roots.push_back(item.key());
  }
  Table table;
  for (const std::string& root : roots) {
    if (base == ":workspace" || base == ":danger-full-access") table[root] = "write";
  }
  for (const auto& item : member(profile, "filesystem").items()) {
    const std::string& key = item.key();
    if (key == "glob_scan_max_depth") continue;
    for (const std::string& path : is_listed(":workspace_roots :project_roots", key)
                                       ? roots
                                       : std::vector<std::string>{key == ":root" ? "/" : key})
      flatten(table, path, item.value());
  }
  if (!base.empty() && base != ":read-only") import_mode(out, base.substr(1));
  if (!table.contains(".") || table.at(".") != "write") import_mode(out, "read-only");
  if (base.empty() && !table.contains("/")) out.add("defaults", "read_outside = False");
  import_paths(out, table, origin);

  Json network = proxy_settings(settings);
  if (profile.contains("network")) network.merge_patch(profile.at("network"));
  import_network(out, network, prefix + "network.",
                 member(member(profile, "network"), "enabled") == true);
  out.leave_out_others(profile, prefix, "description extends workspace_roots filesystem network");
}

void import_older_style(Imported& out, const Json& settings) {
  const std::string mode = settings.value("sandbox_mode", "workspace-write");
  import_mode(out, mode);
  const Json& writing =
      member(settings, mode == "workspace-write" ? "sandbox_workspace_write" : "");
  for (const std::string& root : strings_at(writing, "writable_roots"))
    out.add_path(root, "", Decision::allow);
  out.leave_out_others(writing, "sandbox_workspace_write.", "writable_roots network_access");
  import_network(out, proxy_settings(settings), "features.network_proxy.",
                 member(writing, "network_access") == true);
  if (member(settings, "permissions").size() > member(settings, "permissions").count("filesystem"))
    out.leave_out("permissions", "no profile is selected by default_permissions", false);
}

// Codex ignores case in these names, and an `env_rule` does not.
void exclude_variables(Imported& out, const std::string& name) {
  std::string any_case;
  for (const char c : ascii_lower(name)) {
    const char upper = static_cast<char>(c - 'a' + 'A');
    any_case += is_letter(c) ? std::string{'[', upper, c, ']'} : std::string{c};
  }
  out.add("env_rule", starlark_quote(name), Decision::forbidden);
  out.add("env_rule", starlark_quote(any_case), Decision::forbidden);
}

}  // namespace

Imported import_codex(const Json& settings, const Origin& origin) {
  Imported out;
  for (const Json& rule : member(member(settings, "rules"), "prefix_rules"))
    import_managed_rule(out, rule);
  if (settings.contains("default_permissions") && !settings.contains("sandbox_mode")) {
    import_profile(out, settings, origin);
  } else {
    import_older_style(out, settings);
  }
  for (const std::string& path :
       strings_at(member(member(settings, "permissions"), "filesystem"), "deny_read"))
    out.add_path(path, "", Decision::forbidden);
  if (settings.contains("profile"))
    out.leave_out("profile", "the settings of the selected profile are not read", true);
  const Json& environment = member(settings, "shell_environment_policy");
  for (const std::string& name : strings_at(environment, "exclude")) exclude_variables(out, name);
  for (const auto& item : member(environment, "filters").items()) {
    if (item.value() == "exclude") {
      exclude_variables(out, item.key());
    } else {
      out.leave_out("shell_environment_policy.filters." + item.key(),
                    "vaultc cannot keep only some variables", true);
    }
  }
  out.leave_out_others(environment, "shell_environment_policy.", "exclude filters",
                       "include_only inherit");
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
