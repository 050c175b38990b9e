#include "agents/codex_export.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "programs/only_reading.hpp"
#include "programs/pushes.hpp"

namespace vaultc::agents {
namespace {

using policy::Decision;
using Fate = ExportedRule::Fate;

std::string common_arguments(const policy::Rule& rule) {
  return format_text("decision = \"{}\"", name_of(rule.decision)) +
         (rule.justification.empty() ? ""
                                     : ", justification = " + starlark_quote(rule.justification));
}

bool may_export_allow(const policy::Rule& rule, bool with_allows) {
  return with_allows && rule.standing == policy::Standing::trusted;
}

ExportedRule export_command(const policy::CommandRule& rule, bool with_allows, std::string& text) {
  const access::RuleRef info = describe(rule, summary(rule));
  const std::vector<policy::Element>& all = rule.pattern.elements;
  const policy::Pattern literal{
      {all.begin(), std::ranges::find_if(all, [](const policy::Element& element) {
         return element.literals.empty() || !element.wildcards.empty() ||
                programs::is_only_reading_mark(element) || programs::is_updating_mark(element);
       })}};
  const bool is_whole =
      literal.elements.size() == all.size() && !rule.pattern.exact && rule.unless.empty();
  if (rule.decision == Decision::allow && !(is_whole && may_export_allow(rule, with_allows))) {
    return {info, Fate::stricter,
            is_whole ? "left out, since Codex would run it unconfined"
                     : "left out, since Codex has only literal prefixes"};
  }
  if (literal.elements.empty()) return {info, Fate::lost, "Codex has only literal prefixes"};
  text += format_text("prefix_rule(pattern = {}, {}{})\n", literal.text(), common_arguments(rule),
                      rule.pattern.ignore_case ? ", canonical_matching = True" : "");
  if (rule.children) {
    const std::string widening = is_whole ? "" : "widened to the prefix " + literal.text() + "; ";
    return {info, Fate::at_launch, widening + "Codex judges a command, but not what it starts"};
  }
  if (!is_whole) return {info, Fate::stricter, "widened to the prefix " + literal.text()};
  if (rule.is_undoable)
    return {info, Fate::stricter, "it stays a prompt, since Codex takes no checkpoint"};
  return {info, Fate::kept,
          rule.decision == Decision::allow
              ? "Codex runs it unconfined"
              : "as written; Codex does not see through other spellings"};
}

ExportedRule export_host(const policy::HostRule& rule, const policy::Policy& policy,
                         bool with_allows, std::string& text) {
  const access::RuleRef info = describe(rule, summary(rule, policy));
  const bool is_one_host =
      rule.host.kind == access::HostPattern::Kind::name ||
      (rule.host.kind == access::HostPattern::Kind::block && rule.host.block.prefix == 128);
  const bool is_whole = rule.ports.is_any() && !rule.when && rule.unless.empty();
  if (rule.decision == Decision::allow &&
      !(is_one_host && is_whole && may_export_allow(rule, with_allows)))
    return {info, Fate::stricter, "left out"};
  if (!is_one_host || rule.decision == Decision::prompt)
    return {info, Fate::lost, "Codex only allows or denies single hosts"};
  text += format_text("network_rule(host = {}, protocol = \"https\", {})\n",
                      starlark_quote(rule.host.text()), common_arguments(rule));
  return is_whole ? ExportedRule{info}
                  : ExportedRule{info, Fate::stricter, "widened to every port and command"};
}

}  // namespace

CodexExport export_for_codex(const policy::Policy& policy, bool with_allows) {
  CodexExport out{.text = "# Written by `vaultc compile --target codex`.\n"};
  for (const policy::CommandRule& rule : policy.commands)
    out.rules.push_back(export_command(rule, with_allows, out.text));
  std::string refusals;  // for a host, the last rule wins there
  for (const policy::HostRule& rule : policy.hosts)
    out.rules.push_back(export_host(rule, policy, with_allows,
                                    rule.decision == Decision::allow ? out.text : refusals));
  out.text += refusals;

  const auto drop = [&](const policy::Rule& rule, std::string text, bool restricts) {
    out.rules.push_back({describe(rule, std::move(text)), restricts ? Fate::lost : Fate::stricter,
                         "a Codex rules file has no such rule"});
  };
  for (const policy::CommandRule& rule : policy.unconfined) drop(rule, summary(rule), false);
  for (const policy::PathRule& rule : policy.paths)
    drop(rule, summary(rule, policy), rule.decision != Decision::allow);
  for (const policy::VariableRule& rule : policy.variables)
    drop(rule, summary(rule, policy), rule.decision != Decision::allow);
  for (const policy::SyscallRule& rule : policy.syscalls)
    drop(rule, summary(rule), rule.decision != Decision::allow);
  for (const policy::RequestRule& rule : policy.requests)
    drop(rule, summary(rule, policy), rule.decision != Decision::allow);
  for (const policy::CredentialRule& rule : policy.credentials)
    drop(rule, summary(rule, policy), false);
  for (const policy::PortRule& rule : policy.ports) drop(rule, summary(rule), false);
  for (const policy::LimitRule& rule : policy.limits) drop(rule, summary(rule, policy), true);
  for (const policy::Defaults& call : policy.defaults) {
    drop(call, summary(call),
         call.command == Decision::forbidden || call.read_only == true ||
             call.read_outside == false || call.unlisted_syscall == access::UnlistedSyscall::kill);
  }
  // Codex would also keep its restrictions from unlisted paths, so `host_executable` stays out.
  return out;
}

}  // namespace vaultc::agents
