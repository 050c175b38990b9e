#include "judge/unconfined.hpp"

#include "programs/invocation.hpp"

namespace vaultc::judge {

using access::Decision;

const shell::Command* sole_command(const shell::Script& script) {
  using Kind = shell::Node::Kind;
  const shell::Node* node = &script.root();
  while (node->kind == Kind::sequence && node->children.size() == 1) node = node->children[0];
  const shell::Command& command = node->command;
  const auto discards = [](const shell::Redirection& redirection) {
    return redirection.target.is("/dev/null");
  };
  const bool is_plain = script.doubts().empty() && script.evaluated().empty() &&
                        node->kind == Kind::command && node->children.empty() &&
                        !command.words.empty() && command.assignments.empty() &&
                        std::ranges::all_of(command.redirections, discards);
  return is_plain ? &command : nullptr;
}

std::vector<const policy::CommandRule*> rules_that_let_out(const policy::Policy& policy,
                                                           programs::Words words) {
  if (words.empty() || !words[0].is_known()) return {};
  const programs::Invocation invocation(words, policy.executables);
  std::vector<const policy::CommandRule*> rules;
  access::Join join;
  for (const policy::CommandRule& rule : policy.unconfined) {
    if (rule.decision == Decision::forbidden || !invocation.is_written_as(rule.pattern)) continue;
    join.add(Decision::allow, rule.standing);
    rules.push_back(&rule);
  }
  if (join.result(access::Fallback::of(Decision::forbidden)) != Decision::allow) return {};
  return rules;
}

}  // namespace vaultc::judge
