#include "agents/own_rules.hpp"

#include "base/json.hpp"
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

void import_geminis_restrictions(Imported& out, const Json& settings) {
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
    for (const char* key : {"commandRegex", "argsPattern"}) {
      if (rule.contains(key) && (is_for_shell || key == std::string_view("commandRegex")))
        out.leave_out(key + (" " + dump_json(rule.at(key))), "it is a regular expression", true);
    }
  }
}

// There `*` is the default, which the posture takes over.
void import_opencodes_restrictions(Imported& out, const Json& settings) {
  const Json& permission = member(settings, "permission");
  if (!permission.is_object() || !member(permission, "bash").is_object()) return;
  bool has_restriction = false;
  for (const auto& [pattern, action] : permission.at("bash").items()) {
    if (action == "allow" && has_restriction)
      out.warnings.push_back("`" + pattern +
                             "` is allowed there, which here undoes no restriction");
    if (action != "deny" && action != "ask") continue;
    if (pattern == "*") {
      if (action == "deny")
        out.leave_out("\"*\": \"deny\"", "write defaults(command = \"forbidden\") instead", true);
      continue;
    }
    import_command(out, pattern, pattern,
                   action == "deny" ? Decision::forbidden : Decision::prompt);
    has_restriction = true;
  }
}

}  // namespace vaultc::agents
