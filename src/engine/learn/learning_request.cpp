#include "engine/learn/learning_request.hpp"

#include <algorithm>
#include "base/diagnostic.hpp"

namespace vaultc::engine {
namespace {

// Whether only the want of a rule makes this a prompt. Typing the command answers such a one.
bool asks_only_by_default(const judge::Verdict& verdict, const policy::Policy& policy) {
  const std::vector<access::RuleRef> catch_alls =
      hosts_under(policy, verdict.conditions).catch_alls;
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      const access::RuleRef rule = rule_of(reason);
      if (!rule || rule->decision == access::Decision::allow) continue;
      const auto is_it = [&](const access::RuleRef& other) { return other->id == rule->id; };
      if (std::ranges::none_of(catch_alls, is_it)) return false;
    }
  }
  return !verdict.possibly_forbidden;
}

}  // namespace

LaunchRequest request_to_learn(const Engine& engine, LaunchRequest request) {
  const judge::Verdict verdict = request.script ? engine.judge().script(*request.script)
                                                : engine.judge().command(request.command);
  if (verdict.is_unconfined)
    throw Error(ErrorCode::usage, "this command would run unconfined, where nothing can be learnt");
  if (asks_only_by_default(verdict, engine.policy())) request.consent = Consent::yes;
  request.watches_reading = true;
  return request;
}

}  // namespace vaultc::engine
