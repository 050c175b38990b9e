// The model writes a tool's input, so a field that is malformed is an error, which blocks the tool.
// Where it is uncertain which field a tool heeds, each counts. A tool that `known_tools` lacks is
// left to the agent.

#include <array>
#include <ctime>

#include "agents/hook_protocol.hpp"
#include "agents/patches.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

using Kind = Event::Kind;

constexpr std::string_view agent_names[] = {"claude", "codex",    "gemini",
                                            "cursor", "opencode", "copilot"};

constexpr std::string_view cursors_other_events =
    "beforeMCPExecution beforeReadFile beforeSubmitPrompt postToolUse sessionStart sessionEnd stop";

enum class Job : std::uint8_t {
  run,
  run_or_listen,  // a command, or else a WebSocket
  run_powershell,
  read,
  list,  // names only
  search,
  write,  // a path, or else a patch
  fetch,
  fetch_from_prose,
};

struct Tool {
  Agent agent;
  std::string_view names;
  Job job;
};

constexpr Tool known_tools[] = {
    {Agent::claude, "Bash", Job::run},
    {Agent::claude, "Monitor", Job::run_or_listen},
    {Agent::claude, "PowerShell", Job::run_powershell},
    {Agent::claude, "Read", Job::read},
    {Agent::claude, "Glob", Job::list},
    {Agent::claude, "Grep", Job::search},
    {Agent::claude, "Edit MultiEdit Write NotebookEdit", Job::write},
    {Agent::claude, "WebFetch", Job::fetch},
    {Agent::codex, "Bash", Job::run},
    {Agent::codex, "view_image", Job::read},
    {Agent::codex, "apply_patch", Job::write},
    {Agent::gemini, "run_shell_command", Job::run},
    {Agent::gemini, "read_file", Job::read},
    {Agent::gemini, "list_directory glob", Job::list},
    {Agent::gemini, "grep_search search_file_content read_many_files", Job::search},
    {Agent::gemini, "write_file replace", Job::write},
    {Agent::gemini, "web_fetch", Job::fetch_from_prose},
    {Agent::cursor, "Shell", Job::run},
    {Agent::opencode, "bash", Job::run},
    {Agent::opencode, "read lsp", Job::read},
    {Agent::opencode, "glob list", Job::list},
    {Agent::opencode, "grep", Job::search},
    {Agent::opencode, "write edit multiedit patch apply_patch", Job::write},
    {Agent::opencode, "webfetch", Job::fetch},
    {Agent::copilot, "bash", Job::run},
    {Agent::copilot, "powershell", Job::run_powershell},
    {Agent::copilot, "view", Job::read},
    {Agent::copilot, "glob", Job::list},
    {Agent::copilot, "grep rg", Job::search},
    {Agent::copilot, "create edit str_replace_editor apply_patch", Job::write},
    {Agent::copilot, "web_fetch", Job::fetch}};

// Every one that is there counts, so it does not matter which of them a tool heeds.
constexpr const char* path_fields[] = {"file_path", "filePath",      "path",         "paths",
                                       "dir_path",  "notebook_path", "absolute_path"};
constexpr const char* patch_fields[] = {"command", "patchText", "patch", "input"};

[[noreturn]] void refuse_shape(std::string message) {
  throw Error(ErrorCode::bad_event, std::move(message));
}

std::string text_field(const Json& object, const char* key, bool is_required = true) {
  const auto found = object.find(key);
  if (found != object.end() && found->is_string()) return *found;
  if (!is_required && (found == object.end() || found->is_null())) return {};
  refuse_shape(format_text("the event has no text `{}`", key));
}

std::string first_label(const Json& root, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const auto found = root.find(key);
    if (found == root.end() || found->is_null()) continue;
    return found->is_string() ? found->get<std::string>() : dump_json(*found);
  }
  return {};
}

std::vector<std::string> paths_among(const Json& input) {
  std::vector<std::string> paths;
  for (const char* key : path_fields) {
    const auto found = input.find(key);
    if (found == input.end()) continue;
    for (const Json& path : *found) {  // a plain value is its own only item
      if (!path.is_string() || found->is_object())
        refuse_shape(format_text("the event's `{}` is not a path", key));
      if (!path.get_ref<const std::string&>().empty()) paths.push_back(path);
    }
  }
  return paths;
}

std::vector<std::string> files_to_write(const Json& input) {
  if (input.is_string()) return paths_in_patch(input.get_ref<const std::string&>());
  std::vector<std::string> paths = paths_among(input);
  for (const char* key : patch_fields) {
    const auto found = input.find(key);
    if (found != input.end() && found->is_string())
      std::ranges::move(paths_in_patch(found->get_ref<const std::string&>()),
                        std::back_inserter(paths));
  }
  return paths;
}

std::vector<std::string> urls_in(const Json& input) {
  const std::string prose =
      text_field(input, "prompt", false) + " " + text_field(input, "url", false);
  std::vector<std::string> urls;
  for (const std::string_view word : split_words(prose)) {
    if (has_text(word, "://")) urls.emplace_back(word);
  }
  return urls;
}

void read_arguments(Event& event, Job job, const std::string& tool_name) {
  const Json& input = *event.tool_input;
  if (!input.is_object() && !(job == Job::write && input.is_string()))
    refuse_shape(format_text("the event has no arguments for `{}`", tool_name));
  switch (job) {
    case Job::run_or_listen:
      if (!input.contains("command")) {
        event.kind = Kind::fetch;
        event.targets = {text_field(input.value("ws", Json()), "url")};
        break;
      }
      [[fallthrough]];
    case Job::run:
    case Job::run_powershell:
      event.kind = job == Job::run_powershell ? Kind::foreign_script : Kind::script;
      event.script = text_field(input, "command");
      return;
    case Job::read:
    case Job::list:
    case Job::search:
      event.kind = job == Job::search ? Kind::search : Kind::read;
      event.targets = paths_among(input);
      if (event.targets.empty() && job != Job::read) event.targets = {"."};
      break;
    case Job::write:
      event.kind = first_label(input, {"command"}) == "view" && tool_name == "str_replace_editor"
                       ? Kind::read
                       : Kind::write;
      event.targets = files_to_write(input);
      break;
    case Job::fetch:
    case Job::fetch_from_prose:
      event.kind = Kind::fetch;
      event.targets = job == Job::fetch ? std::vector{text_field(input, "url")} : urls_in(input);
      break;
  }
  if (event.targets.empty())
    refuse_shape(format_text("the event does not say what `{}` would work on", tool_name));
}

// Where the tool's arguments say that it runs; empty if they do not.
std::string tools_own_folder(const Event& event) {
  if (event.kind != Kind::script) return {};
  switch (event.agent) {
    case Agent::gemini: return text_field(*event.tool_input, "dir_path", false);
    case Agent::cursor: return text_field(*event.tool_input, "working_directory", false);
    case Agent::opencode: return text_field(*event.tool_input, "workdir", false);
    default: return {};
  }
}

void locate_event(Event& event, const Json& root, const std::string& claude_project) {
  std::vector<std::string> projects;
  const bool names_project = event.agent == Agent::claude || event.agent == Agent::copilot;
  if (names_project && is_absolute(claude_project)) projects.push_back(claude_project);
  if (const auto roots = root.find("workspace_roots"); roots != root.end() && roots->is_array()) {
    for (const Json& path : *roots) {
      if (path.is_string()) projects.push_back(path);
    }
  }
  std::string start = text_field(root, "cwd", false);
  if (start.empty() && !projects.empty()) start = projects[0];
  if (!is_absolute(start)) refuse_shape("the event has no absolute `cwd`");
  start = normal_path(start, "/");
  const auto holder = std::ranges::find_if(projects, [&](const std::string& project) {
    return is_absolute(project) && is_within(start, normal_path(project, "/"));
  });
  event.project = holder == projects.end() ? start : normal_path(*holder, "/");
  event.agents_folder = start;
  event.folder = normal_path(tools_own_folder(event), start);
}

// Copilot also runs Claude Code's hooks, with those tools' names and its own tools' arguments.
Agent sender_of(Agent agent, const Json& root) {
  const bool looks_like_copilot = root.contains("timestamp") && !root.contains("transcript_path");
  return agent == Agent::claude && looks_like_copilot ? Agent::copilot : agent;
}

// Copilot tells its own hooks the time in milliseconds, and Claude Code's in ISO 8601.
std::string call_in(const Json& root) {
  const auto time = root.find("timestamp");
  if (time == root.end() || !time->is_number_unsigned())
    return first_label(root, {"tool_use_id", "timestamp"});
  constexpr std::uint64_t per_second = 1000;
  const auto milliseconds = time->get<std::uint64_t>();
  const auto seconds = static_cast<std::time_t>(milliseconds / per_second);
  std::tm parts{};
  std::array<char, sizeof "2000-01-01T00:00:00"> text{};
  if (gmtime_r(&seconds, &parts) == nullptr ||
      std::strftime(text.data(), text.size(), "%FT%T", &parts) == 0)
    return {};
  return format_text("{}.{:03}Z", text.data(), milliseconds % per_second);
}

// Some versions of Copilot give them as JSON in a string.
const Json& arguments_in(Json& root, Agent agent) {
  Json& given = root[agent == Agent::copilot ? "toolArgs" : "tool_input"];
  if (agent == Agent::copilot && given.is_string() &&
      given.get_ref<const std::string&>().starts_with('{'))
    given = parse_json(given.get<std::string>(), "the tool's arguments");
  return given;
}

void read_tool(Event& event, const std::shared_ptr<Json>& root) {
  const std::string name =
      text_field(*root, event.agent == Agent::copilot ? "toolName" : "tool_name");
  const Tool* tool = std::ranges::find_if(known_tools, [&](const Tool& known) {
    return (known.agent == event.agent || known.agent == event.sender) &&
           is_listed(known.names, name);
  });
  if (tool == std::end(known_tools)) return;
  event.tool_input = {root, &arguments_in(*root, event.agent)};
  read_arguments(event, tool->job, name);
  event.can_rewrite =
      event.kind == Kind::script && event.moment != Event::Moment::permission_request;
  event.guesses_path = name == "replace" && !first_label(*event.tool_input, {"old_string"}).empty();
  event.keeps_folder = event.sender == Agent::claude && name == "Bash" && !event.is_subagents &&
                       event.tool_input->value("run_in_background", Json()) != true;
}

Event::Moment moment_named(std::string_view name) {
  if (name == "PermissionRequest") return Event::Moment::permission_request;
  return name == "preToolUse" ? Event::Moment::cursors_tool_use : Event::Moment::usual;
}

}  // namespace

std::string_view name_of(Agent agent) { return agent_names[static_cast<int>(agent)]; }

std::optional<Agent> parse_agent(std::string_view name) {
  const auto* found = std::ranges::find(agent_names, name);
  return found == std::end(agent_names) ? std::nullopt
                                        : std::optional(static_cast<Agent>(found - agent_names));
}

std::vector<std::string> guarded_tools(Agent agent) {
  std::vector<std::string> names;
  for (const Tool& tool : known_tools) {
    if (tool.agent != agent) continue;
    for (const std::string_view name : split_words(tool.names)) names.emplace_back(name);
  }
  return names;
}

Event parse_event(Agent agent, std::string_view text, const std::string& claude_project) {
  const auto root = std::make_shared<Json>(parse_json(text, "the event"));
  const Agent sender = sender_of(agent, *root);
  const std::string name = text_field(*root, "hook_event_name", false);
  Event event{.agent = agent,
              .sender = sender,
              .moment = moment_named(name),
              .conversation = first_label(*root, {"session_id", "sessionId", "conversation_id"}),
              .call = call_in(*root),
              .transcript = first_label(*root, {"transcript_path"}),
              .mode = first_label(*root, {"permission_mode"}),
              .is_subagents = root->contains("agent_id"),
              .tool_input = root};
  // Copilot gives each subagent a session of its own, but it is part of the same conversation.
  if (std::string parent = first_label(*root, {"parentAgentId", "parent_agent_id"});
      event.sender == Agent::copilot && !parent.empty())
    event.conversation = std::move(parent);
  if (agent == Agent::cursor && event.moment != Event::Moment::cursors_tool_use) {
    if (name.starts_with("after") || is_listed(cursors_other_events, name)) return event;
    event.kind = Kind::script;
    event.script = text_field(*root, "command");
  } else {
    read_tool(event, root);
    if (event.kind == Kind::other) return event;
  }
  const auto has_null = [](const std::string& given) { return contains(given, '\0'); };
  locate_event(event, *root, claude_project);
  if (has_null(event.script) || has_null(event.folder) ||
      std::ranges::any_of(event.targets, has_null))
    refuse_shape("the event holds a null character");
  return event;
}

std::optional<std::string> reply_to_fault(Agent agent, std::string_view text,
                                          const std::string& reason) {
  if (agent != Agent::copilot && agent != Agent::claude) return std::nullopt;
  Json root;
  try {
    root = parse_json(text, "the event");
  } catch (const Error&) {
    if (agent == Agent::claude) return std::nullopt;
  }
  if (sender_of(agent, root) != Agent::copilot) return std::nullopt;
  return render_reply({.agent = agent, .sender = Agent::copilot},
                      {.decision = access::Decision::forbidden, .reason = reason});
}

}  // namespace vaultc::agents
