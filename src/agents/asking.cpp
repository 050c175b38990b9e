#include "agents/asking.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

bool has_word(const Caller& caller, std::string_view choices) {
  return std::ranges::any_of(caller.words, [&](std::string_view word) {
    return !word.empty() && is_listed(choices, word.substr(0, word.find('=')));
  });
}

bool gemini_is_headless(const Caller& caller) {
  const auto holds_short_p = [](std::string_view word) {
    return word.starts_with('-') && !word.starts_with("--") && contains(word, 'p');
  };
  return !caller.has_terminal || caller.is_in_ci || has_word(caller, "--prompt") ||
         std::ranges::any_of(caller.words, holds_short_p);
}

}  // namespace

std::string_view obstacle_to_asking(const Event& event, const Caller& caller) {
  constexpr std::string_view answers_itself = "in this mode the agent would answer by itself";
  constexpr std::string_view is_headless = "the agent has no terminal to ask on";
  switch (event.sender) {
    case Agent::claude:
      return is_listed("bypassPermissions auto", event.mode) ? answers_itself : "";
    case Agent::codex:
      if (has_word(caller, "exec e")) return is_headless;
      if (has_word(caller, "--approve-for-me")) return answers_itself;
      return is_listed("bypassPermissions dontAsk", event.mode) ? "Codex is set never to ask" : "";
    case Agent::gemini: return gemini_is_headless(caller) ? is_headless : "";
    case Agent::opencode:
      if (event.mode == "always")
        return "after an answer of \"always\", OpenCode answers by itself until it is restarted";
      if (has_word(caller, "--auto --yolo --dangerously-skip-permissions")) return answers_itself;
      return has_word(caller, "run") ? is_headless : "";
    case Agent::cursor:
    case Agent::copilot: break;
  }
  return {};
}

Reply without_asking(Reply reply, std::string_view obstacle) {
  if (reply.decision != access::Decision::prompt) return reply;
  return {.decision = access::Decision::forbidden,
          .reason = format_text("{} This needs the user's approval, but {}. Ask the user to run "
                                "it, or to allow it in the policy.",
                                reply.reason, obstacle)};
}

bool asks_by_its_own_rule(Agent agent) { return agent == Agent::codex || agent == Agent::opencode; }

}  // namespace vaultc::agents
