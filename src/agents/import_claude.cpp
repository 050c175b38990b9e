#include "agents/import.hpp"
#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "policy/pattern.hpp"
#include "shell/script.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;
using policy::Element;

// The words of one plain command, with `*` and `~` as written; none for anything more.
std::vector<std::string> plain_words(std::string_view text) {
  constexpr std::string_view star = "\x01";
  const shell::Script script(replace_all(text, "*", star), "~");
  const shell::Node* node = &script.root();
  while (node->kind == shell::Node::Kind::sequence && node->children.size() == 1)
    node = node->children[0];
  const shell::Command& command = node->command;
  if (!script.doubts().empty() || !node->children.empty() || !command.redirections.empty())
    return {};
  std::vector<std::string> words;
  for (const shell::Assignment& assignment : command.assignments)
    words.push_back(assignment.name + "=" + assignment.value.text);
  for (const shell::Word& word : command.words) {
    if (!word.is_known()) return {};
    words.push_back(replace_all(word.text, star, "*"));
  }
  return words;
}

std::string claude_path(std::string_view path, const std::string& settings_root,
                        Decision decision) {
  if (path.empty()) return decision == Decision::allow ? "." : "/";
  const bool is_anchored =
      path.starts_with('/') || path.starts_with("~/") || path.starts_with("./");
  if (path.starts_with("./")) path.remove_prefix(2);
  const bool is_folder = path.ends_with("/**");
  if (is_folder) path.remove_suffix(3);
  if (path.starts_with("//")) return std::string(path.substr(1));
  if (path.starts_with('/')) return settings_root + std::string(path);
  const bool at_any_depth = !is_anchored && !contains(path.substr(0, path.size() - 1), '/') &&
                            path != "**" && !(is_folder && decision == Decision::allow);
  return (at_any_depth            ? "**/"
          : path.starts_with('$') ? "./"
                                  : "") +
         std::string(path.empty() ? "/" : path);
}

void import_entry(Imported& out, const std::string& entry, Decision decision,
                  const std::string& settings_root) {
  const std::size_t open = entry.ends_with(')') ? entry.find('(') : std::string::npos;
  const std::string tool = entry.substr(0, open);
  const std::string specifier =
      open == std::string::npos ? "" : entry.substr(open + 1, entry.size() - open - 2);
  if (tool == "Bash") return import_command(out, entry, specifier, decision);
  if (tool == "Read" || tool == "Edit") {
    if (specifier.starts_with('!'))
      return out.leave_out(entry, "write this exception as `unless` on the rule", false);
    if (specifier.empty() && decision != Decision::allow)
      out.warnings.push_back(
          entry +
          " restricted one tool, but its rule holds for all that any command does, to every file");
    return out.add_path(claude_path(specifier, settings_root, decision),
                        tool == "Read" ? "read" : "write", decision);
  }
  if (tool == "WebFetch" && (specifier.empty() || specifier.starts_with("domain:"))) {
    const std::string host = specifier.empty() ? "*" : specifier.substr(specifier.find(':') + 1);
    if (decision == Decision::allow)
      return out.add("network_rule", starlark_quote(host), decision, "port = [80, 443]");
    if (host == "*")
      out.warnings.push_back(entry +
                             " restricted one tool, but its rule holds for every command, and "
                             "outranks every allowed host");
    return out.restrict_host(host, decision);
  }
  out.leave_out(entry, "vaultc has no rule for this tool", decision != Decision::allow);
}

}  // namespace

void import_command(Imported& out, const std::string& entry, std::string_view specifier,
                    Decision decision) {
  if (specifier.empty() || specifier == "*") {
    // A default yields to any rule, but there a refusal of the whole tool outranks them all.
    return decision == Decision::allow ? out.add("defaults", "command = \"allow\"")
                                       : out.add("prefix_rule", "[any_arg()]", decision);
  }
  const bool is_prefix = specifier.ends_with(":*") || specifier.ends_with(" *");
  if (is_prefix) specifier.remove_suffix(2);
  const bool tests_parameter =
      contains(specifier, ':') &&
      is_listed("run_in_background timeout description dangerouslyDisableSandbox",
                specifier.substr(0, specifier.find(':')));
  const std::vector<std::string> words =
      tests_parameter ? std::vector<std::string>{} : plain_words(specifier);
  if (words.empty())
    return out.leave_out(entry, "it is not one plain command", decision != Decision::allow);
  policy::Pattern pattern{.exact = !is_prefix && !words.back().ends_with('*')};
  for (const std::string& word : words) {
    if (word == "*") {
      pattern.elements.push_back({Element::Kind::any_args});
    } else if (contains(word, '*')) {
      pattern.elements.push_back(
          {.wildcards = {policy::Wildcard::glob(replace_all(glob_escape(word), "\\*", "*"))}});
      // There a star spans words too.
      if (decision != Decision::allow && &word != &words.back())
        pattern.elements.push_back({Element::Kind::any_args});
      if (decision != Decision::allow && word.find('*') + 1 < word.size())
        out.leave_out(entry, "the `*` here matches within one word only", true);
    } else {
      pattern.elements.push_back(Element::literal(word));
    }
  }
  out.add(pattern.exact ? "exact_rule" : "prefix_rule", pattern.text(), decision);
}

Imported import_claude(const Json& settings, const std::string& settings_root) {
  Imported out;
  const Json& permissions = member(settings, "permissions");
  for (const auto& [key, decision] : {std::pair("allow", Decision::allow),
                                      {"ask", Decision::prompt},
                                      {"deny", Decision::forbidden}}) {
    for (const std::string& entry : strings_at(permissions, key))
      import_entry(out, entry, decision, settings_root);
  }
  for (const std::string& folder : strings_at(permissions, "additionalDirectories"))
    out.add_path(folder, "", Decision::allow);
  const Json& mode = member(permissions, "defaultMode");
  // The mode refuses only what no rule allows, and of two defaults the stricter would hold.
  const bool allows_every_command = out.added.contains("defaults(command = \"allow\")");
  if (mode == "dontAsk" && !allows_every_command) out.add("defaults", "command = \"forbidden\"");
  if (mode == "plan") out.add("defaults", "sandbox = \"read-only\"");
  out.leave_out_others(permissions, "permissions.",
                       std::string("allow ask deny additionalDirectories") +
                           (mode == "dontAsk" || mode == "plan" ? " defaultMode" : ""),
                       "disableBypassPermissionsMode disableAutoMode");
  if (!member(settings, "sandbox").empty())
    out.leave_out("sandbox", "only `permissions` is read", true);
  return out;
}

}  // namespace vaultc::agents
