#include "agents/hook_protocol.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;
using Kind = Event::Kind;

constexpr std::string_view agent_names[] = {"claude", "codex", "gemini", "cursor"};

constexpr std::string_view cursors_other_events =
    "beforeMCPExecution beforeReadFile beforeSubmitPrompt postToolUse sessionStart sessionEnd stop";

struct Tool {
  Agent agent;
  std::string_view names;
  Kind kind;
  const char* field;
};

constexpr Tool tools[] = {{Agent::claude, "Bash Monitor", Kind::script, "command"},
                          {Agent::claude, "PowerShell", Kind::foreign_script, "command"},
                          {Agent::claude, "Read", Kind::read, "file_path"},
                          {Agent::claude, "Grep", Kind::read, "path"},
                          {Agent::claude, "Edit MultiEdit Write", Kind::write, "file_path"},
                          {Agent::claude, "NotebookEdit", Kind::write, "notebook_path"},
                          {Agent::claude, "WebFetch", Kind::fetch, "url"},
                          {Agent::codex, "Bash", Kind::script, "command"},
                          {Agent::gemini, "run_shell_command", Kind::script, "command"},
                          {Agent::cursor, "Shell", Kind::script, "command"}};

std::string text_field(const Json& object, const char* key, bool is_required = true) {
  const auto found = object.find(key);
  if (found != object.end() && found->is_string()) return *found;
  if (!is_required && (found == object.end() || found->is_null())) return {};
  throw Error(ErrorCode::bad_event, format_text("the event has no text `{}`", key));
}

// Where the tool's arguments say that it runs; empty if they do not.
std::string tools_own_folder(const Event& event) {
  if (event.agent == Agent::gemini) return text_field(*event.tool_input, "dir_path", false);
  if (event.agent == Agent::cursor)
    return text_field(*event.tool_input, "working_directory", false);
  return {};
}

void locate_event(Event& event, const Json& root, const std::string& claude_project) {
  std::vector<std::string> projects;
  if (event.agent == Agent::claude && is_absolute(claude_project))
    projects.push_back(claude_project);
  if (const auto roots = root.find("workspace_roots"); roots != root.end() && roots->is_array()) {
    for (const Json& path : *roots) {
      if (path.is_string()) projects.push_back(path);
    }
  }
  std::string start = text_field(root, "cwd", false);
  if (start.empty() && !projects.empty()) start = projects[0];
  if (!is_absolute(start)) throw Error(ErrorCode::bad_event, "the event has no absolute `cwd`");
  start = normal_path(start, "/");
  const auto holder = std::ranges::find_if(projects, [&](const std::string& project) {
    return is_absolute(project) && is_within(start, normal_path(project, "/"));
  });
  event.project = holder == projects.end() ? start : normal_path(*holder, "/");
  event.folder = normal_path(tools_own_folder(event), start);
}

const char* permission_of(Decision decision) {
  if (decision == Decision::allow) return "allow";
  return decision == Decision::prompt ? "ask" : "deny";
}

// Every agent replaces the tool's arguments with these, so all of them are repeated.
Json rewritten_input(const Event& event, const Reply& reply) {
  Json input = *event.tool_input;
  input["command"] = reply.rewritten;
  return input;
}

std::string reason_of(const Reply& reply) { return "vaultc: " + reply.reason; }

// Where the agent would run the command on "ask".
Reply without_asking(Reply reply) {
  if (reply.decision != Decision::prompt) return reply;
  return {Decision::forbidden, reply.reason +
                                   " This needs the user's approval, which cannot be asked for "
                                   "here. Ask the user to run it, or to allow it in the policy."};
}

Json claude_reply(const Event& event, const Reply& reply) {
  if (!reply.decision && reply.rewritten.empty()) return {};
  Json output = {{"hookEventName", "PreToolUse"}};
  if (reply.decision)
    output.update({{"permissionDecision", permission_of(*reply.decision)},
                   {"permissionDecisionReason", reason_of(reply)}});
  if (!reply.rewritten.empty()) output["updatedInput"] = rewritten_input(event, reply);
  return {{"hookSpecificOutput", output}};
}

Json codex_reply(const Event& event, const Reply& given) {
  if (event.name == "PermissionRequest") {
    if (!given.decision || given.decision == Decision::prompt) return {};
    Json decision = {{"behavior", permission_of(*given.decision)}};
    if (given.decision == Decision::forbidden) decision["message"] = reason_of(given);
    return {{"hookSpecificOutput", {{"hookEventName", event.name}, {"decision", decision}}}};
  }
  Reply reply = without_asking(given);
  if (reply.decision != Decision::forbidden)
    reply.decision = reply.rewritten.empty() ? std::nullopt : std::optional(Decision::allow);
  return claude_reply(event, reply);
}

Json gemini_reply(const Event& event, const Reply& reply) {
  Json output = Json::object();
  if (reply.decision)
    output = {{"decision", permission_of(*reply.decision)}, {"reason", reason_of(reply)}};
  if (reply.decision == Decision::prompt) output["systemMessage"] = reason_of(reply);
  if (!reply.rewritten.empty())
    output["hookSpecificOutput"] = {{"hookEventName", "BeforeTool"},
                                    {"tool_input", rewritten_input(event, reply)}};
  return output;
}

// Cursor has no neutral answer.
Json cursor_reply(const Event& event, const Reply& given) {
  if (event.kind == Kind::other) return Json::object();
  const bool can_ask = event.name != "preToolUse";
  const Reply reply = can_ask ? given : without_asking(given);
  const Decision decision = reply.decision.value_or(can_ask ? Decision::prompt : Decision::allow);
  Json output = {{"permission", permission_of(decision)}};
  if (decision != Decision::allow)
    output.update({{"user_message", reason_of(reply)}, {"agent_message", reason_of(reply)}});
  if (!reply.rewritten.empty()) output["updated_input"] = rewritten_input(event, reply);
  return output;
}

Json reply_in_agents_form(const Event& event, const Reply& reply) {
  switch (event.agent) {
    case Agent::claude: return claude_reply(event, reply);
    case Agent::codex: return codex_reply(event, reply);
    case Agent::gemini: return gemini_reply(event, reply);
    case Agent::cursor: break;
  }
  return cursor_reply(event, reply);
}

}  // namespace

std::string_view name_of(Agent agent) { return agent_names[static_cast<int>(agent)]; }

std::optional<Agent> parse_agent(std::string_view name) {
  const auto* found = std::ranges::find(agent_names, name);
  return found == std::end(agent_names) ? std::nullopt
                                        : std::optional(static_cast<Agent>(found - agent_names));
}

Event parse_event(Agent agent, std::string_view text, const std::string& claude_project) {
  const auto root = std::make_shared<Json>(parse_json(text, "the event"));
  Event event{
      .agent = agent, .name = text_field(*root, "hook_event_name", false), .tool_input = root};
  if (agent == Agent::cursor && event.name != "preToolUse") {
    if (event.name.starts_with("after") || is_listed(cursors_other_events, event.name))
      return event;
    event.kind = Kind::script;
    event.subject = text_field(*root, "command");
  } else {
    const std::string tool_name = text_field(*root, "tool_name");
    const Tool* tool = std::ranges::find_if(tools, [&](const Tool& known) {
      return known.agent == agent && is_listed(known.names, tool_name);
    });
    if (tool == std::end(tools)) return event;
    event.kind = tool->kind;
    event.tool_input = {root, &(*root)["tool_input"]};
    // Monitor watches a command or a WebSocket, and Grep searches the current folder by default.
    const bool is_socket = tool_name == "Monitor" && !event.tool_input->contains("command");
    if (is_socket) event.kind = Kind::fetch;
    event.subject = is_socket ? text_field((*root)["tool_input"]["ws"], "url")
                              : text_field(*event.tool_input, tool->field, tool_name != "Grep");
    if (tool_name == "Grep" && event.subject.empty()) event.subject = ".";
    event.can_rewrite = event.kind == Kind::script && event.name != "PermissionRequest";
  }
  if (contains(event.subject, '\0'))
    throw Error(ErrorCode::bad_event, "the event holds a null character");
  locate_event(event, *root, claude_project);
  return event;
}

std::string render_reply(const Event& event, const Reply& reply) {
  const Json output = reply_in_agents_form(event, reply);
  return output.is_null() ? "" : dump_json(output) + "\n";
}

}  // namespace vaultc::agents
