#include "agents/own_rules.hpp"

#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;

constexpr std::string_view gemini_shell_names = "run_shell_command ShellTool";

// What `entry` has in brackets after one of these tools' names.
std::optional<std::string> specifier_of(const std::string& entry, std::string_view tools) {
  const std::size_t open = entry.find('(');
  if (open == std::string::npos || !entry.ends_with(')') ||
      !is_listed(tools, entry.substr(0, open)))
    return std::nullopt;
  return entry.substr(open + 1, entry.size() - open - 2);
}

std::vector<std::string> one_or_many(const Json& object, const char* key) {
  return member(object, key).is_string() ? std::vector<std::string>{object.at(key)}
                                         : strings_at(object, key);
}

// Commas and spaces part them, except in brackets.
std::vector<std::string> entries_in(std::string_view list) {
  std::vector<std::string> entries(1);
  int depth = 0;
  for (const char c : list) {
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (depth <= 0 && (c == ',' || c == ' ')) {
      entries.emplace_back();
    } else {
      entries.back() += c;
    }
  }
  return entries;
}

std::vector<std::string> claudes_denied_paths(const Json& settings) {
  std::vector<std::string> entries = strings_at(member(settings, "permissions"), "deny");
  std::erase_if(entries, [](const std::string& entry) {
    return specifier_of(entry, "Read Edit").value_or("").empty();
  });
  return entries;
}

void leave_out_default(Imported& out, std::string setting) {
  out.leave_out(std::move(setting), "write defaults(command = \"forbidden\") instead", true);
}

// A policy cannot tell which of OpenCode's agents sent a command.
void leave_out_rules_of_one_agent(Imported& out, const Json& settings) {
  for (const auto& [name, agent] : member(settings, "agent").items()) {
    const Json& permission = member(agent, "permission");
    if (!permission.is_object() || !member(permission, "bash").is_object()) continue;
    for (const auto& [pattern, action] : permission.at("bash").items()) {
      if (pattern != "*" && action != "allow")
        out.leave_out(pattern, "it is only for the agent " + name, true);
    }
  }
}

}  // namespace

// A rule on the whole tool still matches.
void import_claudes_restrictions(Imported& out, const Json& settings) {
  for (const auto& [key, decision] :
       {std::pair("ask", Decision::prompt), {"deny", Decision::forbidden}}) {
    for (const std::string& entry : strings_at(member(settings, "permissions"), key)) {
      const std::optional<std::string> specifier = specifier_of(entry, "Bash");
      if (specifier && !specifier->empty() && specifier != "*")
        import_command(out, entry, *specifier, decision);
    }
  }
}

void import_claudes_sandbox(Imported& out, const Json& settings, const std::string& root,
                            const Origin& origin) {
  const Json denials = {{"permissions", {{"deny", claudes_denied_paths(settings)}}}};
  for (std::string& rule : import_claude(denials, root).rules) {
    if (out.added.insert(rule).second) out.rules.push_back(std::move(rule));
  }
  const auto placed = [&](const std::string& path) {
    if (path.starts_with("//")) return path.substr(1);
    return is_absolute(path) || is_within(path, "~") || root == "." ? path : child_path(root, path);
  };
  const Json& files = member(member(settings, "sandbox"), "filesystem");
  for (const std::string& denied : strings_at(files, "denyRead")) {
    std::vector<std::string> reopened;
    for (const std::string& path : strings_at(files, "allowRead")) {
      if (origin.is_inside(placed(path), placed(denied))) reopened.push_back(placed(path));
    }
    out.add_path(placed(denied), "read", Decision::forbidden,
                 reopened.empty() ? "" : "unless = " + starlark_list(reopened));
  }
  for (const std::string& denied : strings_at(files, "denyWrite"))
    out.add_path(placed(denied), "write", Decision::forbidden);
  for (const std::string& host :
       strings_at(member(member(settings, "sandbox"), "network"), "deniedDomains"))
    out.restrict_host(host, Decision::forbidden);
}

void warn_of_claudes_path_rules(Imported& out, const Json& settings) {
  const std::vector<std::string> entries = claudes_denied_paths(settings);
  if (entries.empty()) return;
  out.warnings.push_back(shorten(join(entries, ", ")) +
                         ": now only Claude Code's file tools heed this, not `cat` or a "
                         "redirection; a path_rule would hold for every command");
}

void import_geminis_restrictions(Imported& out, const Json& settings) {
  // To list some commands is to refuse the others.
  const std::vector<std::string> core = strings_at(member(settings, "tools"), "core");
  const auto lists_a_command = [](const std::string& entry) {
    return specifier_of(entry, gemini_shell_names).has_value();
  };
  if (std::ranges::any_of(core, lists_a_command) && !contains(core, "run_shell_command"))
    leave_out_default(out, "the commands in tools.core");
  for (const std::vector<std::string>& entries :
       {strings_at(member(settings, "tools"), "exclude"), strings_at(settings, "excludeTools")}) {
    for (const std::string& entry : entries) {
      if (const std::optional<std::string> prefix = specifier_of(entry, gemini_shell_names))
        import_command(out, entry, *prefix + " *", Decision::forbidden);
    }
  }
}

void import_geminis_policy(Imported& out, const Json& policy) {
  for (const Json& rule : member(policy, "rule")) {
    const Json& decided = member(rule, "decision");
    if (decided != "deny" && decided != "ask_user") continue;
    for (const std::string& prefix : one_or_many(rule, "commandPrefix"))
      import_command(out, "commandPrefix " + prefix, prefix + " *",
                     decided == "deny" ? Decision::forbidden : Decision::prompt);
    const bool is_for_shell = contains(one_or_many(rule, "toolName"), "run_shell_command");
    // The rule that lets the rewritten command run outranks it.
    const bool is_for_every_command = is_for_shell && !rule.contains("commandPrefix") &&
                                      !rule.contains("commandRegex") &&
                                      !rule.contains("argsPattern");
    if (is_for_every_command && decided == "deny" && !rule.contains("modes"))
      leave_out_default(out, "the denial of run_shell_command");
    for (const char* key : {"commandRegex", "argsPattern"}) {
      if (rule.contains(key) && (is_for_shell || key == std::string_view("commandRegex")))
        out.leave_out(key + (" " + dump_json(rule.at(key))), "it is a regular expression", true);
    }
  }
}

// There `*` is the default, which the posture takes over.
void import_opencodes_restrictions(Imported& out, const Json& settings) {
  leave_out_rules_of_one_agent(out, settings);
  const Json& permission = member(settings, "permission");
  if (!permission.is_object() || !member(permission, "bash").is_object()) return;
  bool has_restriction = false;
  for (const auto& [pattern, action] : permission.at("bash").items()) {
    if (action == "allow" && has_restriction)
      out.warnings.push_back("`" + pattern +
                             "` is allowed there, which here undoes no restriction");
    if (action != "deny" && action != "ask") continue;
    if (pattern == "*") {
      if (action == "deny") leave_out_default(out, R"("*": "deny")");
      continue;
    }
    import_command(out, pattern, pattern,
                   action == "deny" ? Decision::forbidden : Decision::prompt);
    has_restriction = true;
  }
}

void import_denying_options(Imported& out, Agent agent, std::span<const std::string> words) {
  if (agent != Agent::claude && agent != Agent::copilot) return;
  const bool is_claude = agent == Agent::claude;
  for (const std::string& list :
       option_values(words, is_claude ? "--disallowedTools --disallowed-tools" : "--deny-tool")) {
    for (const std::string& entry : entries_in(list)) {
      std::string specifier = specifier_of(entry, is_claude ? "Bash" : "shell").value_or("");
      if (specifier.empty() || specifier == "*") continue;
      if (!is_claude && !specifier.ends_with('*')) specifier += " *";
      import_command(out, entry, specifier, Decision::forbidden);
    }
  }
}

std::vector<std::string> option_values(std::span<const std::string> words, std::string_view names) {
  std::vector<std::string> values;
  bool follows_option = false;
  for (const std::string& word : words) {
    if (word == "--") break;
    if (!word.starts_with('-')) {
      if (follows_option) values.push_back(word);
      continue;
    }
    const std::size_t equals = word.find('=');
    follows_option = is_listed(names, word.substr(0, equals));
    if (follows_option && equals != std::string::npos) values.push_back(word.substr(equals + 1));
  }
  return values;
}

}  // namespace vaultc::agents
