#include "agents/opencode_plugin.hpp"

#include "agents/hook_protocol.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

constexpr std::string_view hook_line = "const hook = ";

constexpr std::string_view plugin_body = R"js(
function askHook(event) {
  return new Promise((resolve, reject) => {
    const child = execFile(hook[0], hook.slice(1), { maxBuffer: 1 << 26 }, (error, reply, complaint) =>
      error ? reject(new Error(complaint || `vaultc: ${error.message}`)) : resolve(reply))
    child.stdin?.on("error", () => {}).end(JSON.stringify(event))
  }).then(JSON.parse)
}

// A plugin cannot ask, so a rule does. The last rule that matches wins.
function addRules(holder, rules) {
  const given = typeof holder.permission === "string" ? { "*": holder.permission } : { ...holder.permission }
  const { bash, ...others } = given
  if ((bash ?? given["*"]) === "deny") return
  const own = typeof bash === "string" ? { "*": bash } : { ...bash }
  for (const pattern in rules) delete own[pattern]
  holder.permission = { ...others, bash: { ...own, ...rules } }
}

export const Vaultc = async ({ client, directory }) => {
  let mode = "default"
  const questions = new Set()
  // A subagent has a session of its own, but is part of the same conversation.
  const conversations = new Map()
  const conversationOf = (session) => conversations.get(session) ?? session
  return {
    config: async (config) => {
      const asking = { [`*${name} asked *`]: "ask" }
      addRules(config, { [`*${name} judged *`]: "allow", ...asking })
      for (const agent of Object.values(config.agent ?? {})) {
        if (agent?.permission) addRules(agent, asking)
      }
    },
    event: async ({ event: { type, properties } }) => {
      if (type.startsWith("session.") && properties?.info?.parentID)
        conversations.set(properties.info.id, conversationOf(properties.info.parentID))
      // "Always" would answer every later question of ours too.
      if (type === "permission.asked" && String(properties.patterns).includes(`${name} asked `))
        questions.add(properties.id)
      if (type === "permission.replied" && questions.delete(properties.requestID) && properties.reply === "always")
        mode = "always"
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!tools.includes(tool)) return
      const reply = await askHook({
        session_id: conversationOf(sessionID), cwd: directory, permission_mode: mode,
        tool_name: tool, tool_input: args,
      })
      if (reply.decision === "deny") throw new Error(reply.reason)
      // Its question shows the command as the model sent it, and has no place for a reason.
      if (reply.decision === "ask")
        client.tui.showToast({ body: { message: reply.reason, variant: "warning", duration: 60000 } }).catch(() => {})
      Object.assign(args, reply.tool_input)
    },
  }
}
)js";

}  // namespace

std::string opencode_plugin(const std::vector<std::string>& hook) {
  return format_text(
      "// Written by `vaultc init`, which replaces it. If the hook fails, so does the tool.\n"
      "import {{ execFile }} from \"node:child_process\"\n\n"
      "{}{}\nconst name = {}\nconst tools = {}\n{}",
      hook_line, dump_json(hook), json_string(base_name(hook.at(0))),
      dump_json(guarded_tools(Agent::opencode)), plugin_body);
}

std::vector<std::string> hook_in_opencode_plugin(std::string_view plugin) {
  for (const std::string_view line : split(plugin, '\n')) {
    if (!line.starts_with(hook_line)) continue;
    const Json words = Json::parse(line.substr(hook_line.size()), nullptr, false);
    if (words.is_array() && std::ranges::all_of(words, &Json::is_string)) return words;
  }
  return {};
}

}  // namespace vaultc::agents
