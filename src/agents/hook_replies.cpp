#include "agents/asking.hpp"
#include "agents/hook_protocol.hpp"
#include "agents/searches.hpp"
#include "base/json.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;

const char* permission_of(Decision decision) {
  if (decision == Decision::allow) return "allow";
  return decision == Decision::prompt ? "ask" : "deny";
}

bool changes_input(const Reply& reply) { return !reply.rewritten.empty() || !reply.filter.empty(); }

// Every agent replaces the tool's arguments with these, so all of them are repeated.
Json changed_input(const Event& event, const Reply& reply) {
  Json input = *event.tool_input;
  if (!reply.rewritten.empty()) input["command"] = reply.rewritten;
  if (!reply.filter.empty()) input[filter_field(event.sender)] = reply.filter;
  return input;
}

std::string reason_of(const Reply& reply) { return "vaultc: " + reply.reason; }

// For an agent whose own rules ask, about the rewritten command.
Reply asking_by_rule(const Reply& reply) {
  return reply.rewritten.empty() ? without_asking(reply, "the agent cannot ask about it") : reply;
}

Json claude_reply(const Event& event, const Reply& reply) {
  if (!reply.decision && !changes_input(reply)) return {};
  Json output = {{"hookEventName", "PreToolUse"}};
  if (reply.decision)
    output.update({{"permissionDecision", permission_of(*reply.decision)},
                   {"permissionDecisionReason", reason_of(reply)}});
  if (changes_input(reply)) output["updatedInput"] = changed_input(event, reply);
  return {{"hookSpecificOutput", output}};
}

// Codex runs a command on "ask", and takes "allow" only with a rewrite.
Json codex_reply(const Event& event, const Reply& given) {
  if (event.moment == Event::Moment::permission_request) {
    if (!given.decision || given.decision == Decision::prompt) return {};
    Json decision = {{"behavior", permission_of(*given.decision)}};
    if (given.decision == Decision::forbidden) decision["message"] = reason_of(given);
    return {
        {"hookSpecificOutput", {{"hookEventName", "PermissionRequest"}, {"decision", decision}}}};
  }
  Reply reply = asking_by_rule(given);
  if (reply.decision != Decision::forbidden)
    reply.decision = reply.rewritten.empty() ? std::nullopt : std::optional(Decision::allow);
  return claude_reply(event, reply);
}

Json gemini_reply(const Event& event, const Reply& reply) {
  Json output = Json::object();
  if (reply.decision)
    output = {{"decision", permission_of(*reply.decision)}, {"reason", reason_of(reply)}};
  if (reply.decision == Decision::prompt) output["systemMessage"] = reason_of(reply);
  if (changes_input(reply))
    output["hookSpecificOutput"] = {{"hookEventName", "BeforeTool"},
                                    {"tool_input", changed_input(event, reply)}};
  return output;
}

// Cursor has no neutral answer.
Json cursor_reply(const Event& event, const Reply& given) {
  if (event.kind == Event::Kind::other) return Json::object();
  const bool can_ask = event.moment != Event::Moment::cursors_tool_use;
  const Reply reply = can_ask ? given : without_asking(given, "Cursor cannot ask at this event");
  const Decision decision = reply.decision.value_or(can_ask ? Decision::prompt : Decision::allow);
  Json output = {{"permission", permission_of(decision)}};
  if (decision != Decision::allow)
    output.update({{"user_message", reason_of(reply)}, {"agent_message", reason_of(reply)}});
  if (changes_input(reply)) output["updated_input"] = changed_input(event, reply);
  return output;
}

// For our own plugin.
Json opencode_reply(const Event& event, const Reply& given) {
  const Reply reply = asking_by_rule(given);
  Json output = Json::object();
  if (reply.decision)
    output = {{"decision", permission_of(*reply.decision)}, {"reason", reason_of(reply)}};
  if (changes_input(reply)) output["tool_input"] = changed_input(event, reply);
  return output;
}

Json copilot_reply(const Event& event, const Reply& reply) {
  Json output;
  if (reply.decision)
    output = {{"permissionDecision", permission_of(*reply.decision)},
              {"permissionDecisionReason", reason_of(reply)}};
  if (changes_input(reply)) output["modifiedArgs"] = changed_input(event, reply);
  return output;
}

Json reply_in_agents_form(const Event& event, const Reply& reply) {
  switch (event.agent) {
    case Agent::claude: return claude_reply(event, reply);
    case Agent::codex: return codex_reply(event, reply);
    case Agent::gemini: return gemini_reply(event, reply);
    case Agent::opencode: return opencode_reply(event, reply);
    case Agent::copilot: return copilot_reply(event, reply);
    case Agent::cursor: break;
  }
  return cursor_reply(event, reply);
}

}  // namespace

std::string render_reply(const Event& event, const Reply& reply) {
  const Json output = reply_in_agents_form(event, reply);
  return output.is_null() ? "" : dump_json(output) + "\n";
}

}  // namespace vaultc::agents
