// Where a hook's call happens: its conversation's session, project and folder.

#include "agents/patches.hpp"
#include "agents/registration.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/hooks/carried_rules.hpp"
#include "engine/hooks/conversation.hpp"
#include "engine/hooks/hook.hpp"
#include "exec/common/callers.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;
using agents::Event;

std::optional<std::string> session_of(const Event& event) {
  constexpr std::size_t longest_id = 100;
  const std::string& id = event.conversation;
  if (id.empty()) return std::nullopt;
  const bool is_plain = id.size() <= longest_id && shell_quote(id) == id && !contains(id, '/');
  return format_text("{}-{}", name_of(event.sender),
                     is_plain ? id : format_text("{:016x}", stable_hash(id)));
}

// The first line of Codex's transcript says where the conversation began.
std::optional<std::string> origin_in_transcript(const std::string& transcript) {
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  if (!is_absolute(transcript)) return std::nullopt;
  const std::string start = host::real_disk().read_up_to(transcript, longest_line);
  const Json folder = agents::setting_at(
      Json::parse(start.substr(0, start.find('\n')), nullptr, false), {"payload", "cwd"});
  if (!folder.is_string() || !is_absolute(folder.get<std::string>())) return std::nullopt;
  return folder.get<std::string>();
}

// Codex may name only the command's `workdir`, which must not choose the policy.
void pin_project(Event& event, const Conversation& conversation) {
  const std::optional<std::string> known = conversation.origin();
  event.project =
      known
          ? *known
          : conversation.set_origin(origin_in_transcript(event.transcript).value_or(event.project));
}

void follow_last_cd(Event& event, const Conversation& conversation) {
  const std::optional<std::string> folder = conversation.folder(event.agents_folder);
  if (folder && host::locate(*folder).kind == FileKind::folder) event.folder = *folder;
}

// `init` cannot know these, and they would not match the rewritten command.
std::string rules_in_agents_command(const Event& event) {
  if (event.sender != Agent::claude && event.sender != Agent::copilot) return {};
  const std::optional<pid_t> process = exec::calling_program();
  if (!process) return {};
  const std::vector<std::string> words = exec::invocation_of(*process).words;
  return join(restrictions_in_command(event.sender, words, event.project).rules, "\n");
}

}  // namespace

Options place_call(Options given, HookCall& call) {
  Event& event = call.event;
  if (given.served_agent) call.confines = true;
  if (event.sender == Agent::codex && event.can_rewrite) {
    if (auto paths = agents::paths_in_patch_command(event.script)) {
      event.kind = Event::Kind::write;
      event.targets = std::move(*paths);
      event.can_rewrite = false;
    }
  }
  if (!given.session) given.session = session_of(event);
  if (given.session) {
    const Conversation conversation(given.environment, *given.session);
    if (event.sender == Agent::codex && !given.served_agent) pin_project(event, conversation);
    if (event.sender == Agent::claude && call.confines && event.can_rewrite && !event.is_subagents)
      follow_last_cd(event, conversation);
  }
  given.working_folder = event.folder;
  if (!given.served_agent) given.agents_start = event.project;
  if (!given.served_agent && event.project != event.folder) given.project = event.project;
  given.unconfined = !call.confines || !event.can_rewrite;
  given.supervised = !given.unconfined;
  if (!given.unconfined && !given.served_agent) given.agents_rules = rules_in_agents_command(event);
  given.is_hook = true;
  return given;
}

}  // namespace vaultc::engine
