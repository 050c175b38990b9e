#include "agents/registration.hpp"

#include "agents/opencode_plugin.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/json_edit.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "shell/script.hpp"

namespace vaultc::agents {
namespace {

// In the order of `Agent`.
constexpr Layout layouts[] = {
    {"Claude Code", "claude", ".claude", ".claude", "CLAUDE_CONFIG_DIR", "", "settings.json", true},
    {"Codex", "codex", ".codex", ".codex", "CODEX_HOME", "", "hooks.json"},
    {"Gemini CLI", "gemini", ".gemini", ".gemini", "GEMINI_CLI_HOME", ".gemini", "settings.json",
     true},
    {"Cursor", "cursor-agent cursor", ".cursor", ".cursor", "", "", "hooks.json"},
    {"OpenCode", "opencode", ".opencode", ".config/opencode", "XDG_CONFIG_HOME", "opencode",
     "plugins/vaultc.js"},
    {"Copilot CLI", "copilot", ".github", ".copilot", "COPILOT_HOME", "", "hooks/vaultc.json"}};

// A shell that cannot find the program exits with 127, on which an agent goes ahead. 2 blocks.
constexpr std::string_view or_else_block = " || exit 2";

const char* event_of(Agent agent) {
  switch (agent) {
    case Agent::gemini: return "BeforeTool";
    case Agent::cursor: return "beforeShellExecution";
    case Agent::copilot: return "preToolUse";
    default: return "PreToolUse";
  }
}

// Cursor and Copilot list handlers. The others list groups, each with a matcher and handlers.
bool has_groups(Agent agent) { return agent != Agent::cursor && agent != Agent::copilot; }
const char* command_key(Agent agent) { return agent == Agent::copilot ? "bash" : "command"; }

bool is_blank(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return trim(text).empty();
}

// The one event of Cursor's that can ask cannot rewrite.
std::vector<std::string> hook_words(Agent agent, const Registration& registration) {
  std::vector<std::string> words = {
      registration.name.empty() ? registration.program : registration.name, "hook",
      std::string(name_of(agent))};
  if (agent != Agent::cursor) words.emplace_back("--sandbox");
  words.insert(words.end(), registration.arguments.begin(), registration.arguments.end());
  return words;
}

Json hook_entry(Agent agent, const Registration& registration, std::string_view flag = {}) {
  const std::string command = shell_join(hook_words(agent, registration)).append(flag);
  if (agent == Agent::cursor) return {{"command", command}, {"failClosed", true}};
  Json handler = {{"type", "command"}, {command_key(agent), command + std::string(or_else_block)}};
  if (!has_groups(agent)) return handler;
  return {{"matcher", join(guarded_tools(agent), "|")}, {"hooks", Json::array({handler})}};
}

// The first word of the first command, if it is known.
std::string program_in(const std::string& command) {
  const shell::Script script(command, "~");
  const shell::Node* node = &script.root();
  while (node->kind != shell::Node::Kind::command && !node->children.empty())
    node = node->children[0];
  const std::vector<shell::Word>& words = node->command.words;
  return !words.empty() && words[0].is_known() ? words[0].text : "";
}

// The agent does not wait for such a hook, or runs it only for some commands.
bool guards_nothing(const Json& handler) {
  return setting_at(handler, {"async"}) == true || setting_at(handler, {"asyncRewake"}) == true ||
         !setting_at(handler, {"if"}).is_null();
}

// Other tools have a `hook claude` too.
std::optional<RegisteredHook> as_our_hook(Agent agent, const Registration& registration,
                                          const Json& handler) {
  const Json written = setting_at(handler, {command_key(agent)});
  if (!written.is_string() || guards_nothing(handler)) return std::nullopt;
  const std::string command = written;
  const std::string plain = replace_all(replace_all(command, "'", ""), "\"", "");
  const std::string call = format_text(" hook {}", name_of(agent));
  if (!has_text(plain, "vaultc" + call) &&
      !has_text(plain, std::string(base_name(registration.program)) + call))
    return std::nullopt;
  return RegisteredHook{.command = command,
                        .program = program_in(command),
                        .confines = has_text(command, "--sandbox")};
}

std::vector<RegisteredHook> find_hooks(Agent agent, const Registration& registration,
                                       const Json& root) {
  std::vector<RegisteredHook> found;
  const Json list = setting_at(root, {"hooks", event_of(agent)});
  for (std::size_t group = 0; list.is_array() && group < list.size(); ++group) {
    const Json handlers =
        has_groups(agent) ? setting_at(list[group], {"hooks"}) : Json::array({list[group]});
    for (std::size_t handler = 0; handlers.is_array() && handler < handlers.size(); ++handler) {
      std::optional<RegisteredHook> hook = as_our_hook(agent, registration, handlers[handler]);
      if (!hook) continue;
      hook->group = group;
      hook->handler = handler;
      found.push_back(std::move(*hook));
    }
  }
  return found;
}

// What the user has added to a hook stays: its arguments, and tools in its matcher.
void bring_up_to_date(JsonEditor& editor, Agent agent, const Registration& registration,
                      const SettingsFolder& folder, const Json& root, const RegisteredHook& hook) {
  std::string command = hook.command;
  const std::string program = shell_quote(hook.program);
  if (folder.can_start && command.starts_with(program + " hook") && !folder.can_start(hook.program))
    command.replace(0, program.size(), shell_quote(hook_words(agent, registration)[0]));
  if (agent != Agent::cursor && !has_text(command, "exit 2")) command += or_else_block;

  const std::vector<std::string> group = {"hooks", event_of(agent), std::to_string(hook.group)};
  std::vector<std::string> place = group;
  if (has_groups(agent)) place.insert(place.end(), {"hooks", std::to_string(hook.handler)});
  place.emplace_back(command_key(agent));
  if (command != hook.command) editor.replace(place, command);

  const Json matcher = setting_at(root["hooks"][event_of(agent)][hook.group], {"matcher"});
  if (!has_groups(agent) || !matcher.is_string()) return;
  std::string tools = matcher;
  if (tools.empty() || tools == "*" || tools == ".*") return;
  for (const std::string& tool : guarded_tools(agent)) {
    if (!contains(split(tools, '|'), tool)) tools += "|" + tool;
  }
  place = group;
  place.emplace_back("matcher");
  if (matcher != tools) editor.replace(place, tools);
}

std::vector<std::string> geminis_prefixes(const std::string& program) {
  return {shell_quote(program) + " judged", shell_quote(base_name(program)) + " judged"};
}

// Not in its plan mode, where it runs no command.
std::string with_gemini_rule(std::string policy, const std::string& program) {
  if (is_blank(policy))
    policy = "# Written by `vaultc init`. This command needs a ticket from vaultc's hook.\n";
  const std::string prefixes = "commandPrefix = " + dump_json(geminis_prefixes(program));
  if (has_text(policy, "\n" + prefixes)) return policy;
  return format_text(
      "{}\n[[rule]]\ntoolName = \"run_shell_command\"\n{}\ndecision = \"allow\"\npriority = 900\n"
      "modes = [\"default\", \"autoEdit\", \"yolo\"]\n",
      policy, prefixes);
}

void add_exception(JsonEditor& editor, Agent agent, const std::string& program,
                   const SettingsFolder& folder, const Json& root) {
  const auto add = [&](const std::vector<std::string>& list, const std::string& item) {
    const Json present = setting_at(root, {list.begin(), list.end()});
    if (!present.is_array() || !contains(present, item)) editor.append(list, item);
  };
  if (agent == Agent::gemini && folder.kind == SettingsFolder::Kind::stand_in) {
    for (const std::string& prefix : geminis_prefixes(program))
      add({"tools", "allowed"}, format_text("run_shell_command({})", prefix));
  } else if (agent == Agent::gemini) {
    // Gemini reads a project's policies only if they are listed, and a list replaces its default.
    const bool is_projects = folder.kind == SettingsFolder::Kind::projects;
    if (is_projects || root.contains("policyPaths")) add({"policyPaths"}, "~/.gemini/policies");
    if (is_projects) add({"policyPaths"}, child_path(".gemini", gemini_policy_file));
  }
  if (agent != Agent::claude) return;
  for (const char* verb : {"judged", "asked"})
    add({"sandbox", "excludedCommands"}, format_text("{} {} *", shell_quote(program), verb));
}

std::string with_hook(Agent agent, const Registration& registration, const SettingsFolder& folder,
                      const std::string& settings) {
  const std::string file = child_path(folder.path, layout_of(agent).hook_file);
  Json root;
  try {
    root = parse_settings(settings, file);
  } catch (Error& error) {
    if (!contains(settings, '\0') && Json::accept(settings, true))
      error.diagnostic().fix = "vaultc cannot edit JSON with comments; merge this in yourself: " +
                               dump_json(Json::parse(with_hook(agent, registration, {}, "")));
    throw;
  }
  JsonEditor editor(file, is_blank(settings) ? "{}\n" : settings);
  const std::vector<RegisteredHook> hooks = find_hooks(agent, registration, root);
  for (const RegisteredHook& hook : hooks)
    bring_up_to_date(editor, agent, registration, folder, root, hook);
  if (hooks.empty()) {
    if (!has_groups(agent) && !root.contains("version")) editor.add_member("version", 1);
    const char* flag = agent == Agent::copilot ? " --followed" : "";
    editor.append({"hooks", event_of(agent)}, hook_entry(agent, registration, flag));
  }
  // Copilot drops a rewrite that comes with a question, so one hook asks and the next rewrites.
  if (hooks.empty() ? agent == Agent::copilot : has_text(hooks.back().command, "--followed"))
    editor.append({"hooks", event_of(agent)}, hook_entry(agent, registration));
  if (hooks.empty() || hooks[0].confines)
    add_exception(editor, agent, registration.program, folder, root);
  return editor.text();
}

// A project's file serves everyone who works on it, wherever each has installed vaultc.
std::string with_codex_rules(std::string rules, const std::string& program) {
  if (is_blank(rules))
    rules =
        "# Written by `vaultc init`. Each of these commands needs a ticket from vaultc's hook, "
        "and\n"
        "# makes a sandbox of its own, which cannot be done inside Codex's.\n";
  if (!rules.ends_with('\n')) rules += '\n';
  const std::string allowing = format_text(
      R"(prefix_rule(pattern = [{}, "judged"], decision = "allow"))", starlark_quote(program));
  for (const std::string& rule : {allowing, codex_asking_rule(program)}) {
    if (!has_text(rules, "\n" + rule)) rules += rule + "\n";
  }
  return rules;
}

}  // namespace

const Layout& layout_of(Agent agent) { return layouts[static_cast<int>(agent)]; }

Json parse_settings(std::string_view settings, const std::string& file) {
  return is_blank(settings) ? Json::object() : parse_json(settings, file);
}

Json setting_at(const Json& root, const std::vector<std::string_view>& keys) {
  const Json* at = &root;
  for (const std::string_view key : keys) {
    const auto found = at->find(std::string(key));
    if (found == at->end()) return {};
    at = &*found;
  }
  return *at;
}

std::string codex_asking_rule(const std::string& program) {
  return format_text(R"(prefix_rule(pattern = [{}, "asked"], decision = "prompt", )"
                     R"(justification = "vaultc's policy asks about this."))",
                     starlark_quote(program));
}

std::vector<SettingsFile> hook_files(Agent agent, const Registration& registration,
                                     const SettingsFolder& folder) {
  std::vector<SettingsFile> files;
  const auto update = [&](std::string_view name, const auto& edit) {
    const std::string present = folder.read ? folder.read(std::string(name)) : "";
    std::string wanted = edit(present);
    if (wanted != present)
      files.push_back({.name = std::string(name), .content = std::move(wanted)});
  };
  update(layout_of(agent).hook_file, [&](const std::string& present) {
    return agent == Agent::opencode ? opencode_plugin(hook_words(agent, registration))
                                    : with_hook(agent, registration, folder, present);
  });
  if (agent == Agent::codex)
    update(codex_rules_file, [&](const std::string& present) {
      return with_codex_rules(present, registration.program);
    });
  if (agent == Agent::gemini && folder.kind != SettingsFolder::Kind::stand_in)
    update(gemini_policy_file, [&](const std::string& present) {
      return with_gemini_rule(present, registration.program);
    });
  return files;
}

std::optional<RegisteredHook> registered_hook(Agent agent, const Registration& registration,
                                              std::string_view settings, const std::string& file) {
  if (agent != Agent::opencode) {
    // The agents that allow comments in their settings still run the hook.
    const Json lenient = Json::parse(settings, nullptr, false, true);
    const bool has_comments = agent == Agent::gemini && !lenient.is_discarded();
    const std::vector<RegisteredHook> hooks =
        find_hooks(agent, registration, has_comments ? lenient : parse_settings(settings, file));
    return hooks.empty() ? std::nullopt : std::optional(hooks[0]);
  }
  const std::vector<std::string> words = hook_in_opencode_plugin(settings);
  if (words.empty()) return std::nullopt;
  return RegisteredHook{
      .command = shell_join(words), .program = words[0], .confines = contains(words, "--sandbox")};
}

}  // namespace vaultc::agents
