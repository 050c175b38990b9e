#include "judge/hosts.hpp"

#include <map>

#include "base/text.hpp"
#include "programs/remotes.hpp"

namespace vaultc::judge {
namespace {

using programs::Remote;

std::vector<Remote> remotes_in(const TracedCommand& command) {
  constexpr std::size_t prefix_size = std::string_view("/dev/tcp/").size();
  std::vector<Remote> remotes;
  for (const Layer& layer : command.layers) {
    if (layer.invocation)
      std::ranges::move(remotes_of(layer.invocation->readings().back()),
                        std::back_inserter(remotes));
  }
  for (const shell::Redirection& redirection : command.redirections) {
    if (!is_connection(redirection.target)) continue;
    const std::string endpoint = replace_all(redirection.target.text.substr(prefix_size), "/", ":");
    remotes.push_back({.endpoint = access::Endpoint::parse(endpoint)});
  }
  return remotes;
}

void leave_to_gateway(Verdict& verdict, CommandVerdict& command, const std::string& action) {
  command.add({.kind = Reason::Kind::note, .message = action + ", which is judged as it connects"});
  verdict.counts_on_supervision = true;
}

class HostJudge {
 public:
  HostJudge(const policy::Policy& policy, const Conditions& conditions, bool leaves_doubt_open)
      : hosts_(hosts_under(policy, conditions)), leaves_doubt_open_(leaves_doubt_open) {
    bool accepted_has_rules = false;
    bool edited_has_rules = false;
    for (const policy::HostRule& rule : policy.hosts) {
      const std::optional<access::Standing> standing = standing_under(rule, rule.when, conditions);
      accepted_has_rules |= standing && standing != access::Standing::edited_only;
      edited_has_rules |= standing && standing != access::Standing::accepted_only;
    }
    has_rules_ = accepted_has_rules || edited_has_rules;
    has_network_ = accepted_has_rules && edited_has_rules;
    if (has_rules_ && !has_network_) let_one_version_answer(accepted_has_rules ? 0 : 1);
    allows_all_ = hosts_.fallback.joined() == Decision::allow &&
                  std::ranges::all_of(hosts_.entries, [](const access::HostEntry& entry) {
                    return entry.decision == Decision::allow;
                  });
  }

  void add_reasons(Verdict& verdict, CommandVerdict& command, const Remote& remote) const {
    const std::optional<access::Endpoint>& endpoint = remote.endpoint;
    const std::string action =
        (remote.is_certain ? "connects to " : "may connect to ") +
        (endpoint ? endpoint->text() : "a host that is not known until run time");
    if (!has_network_) {
      command.add(
          {.kind = Reason::Kind::note,
           .message = action + ", but no host rule applies, so the sandbox has no network"});
    }
    if (!has_rules_) return;
    if (!endpoint && allows_all_) return;
    if (leaves_doubt_open_ && (!endpoint || !remote.is_certain))
      return leave_to_gateway(verdict, command, action);
    if (!endpoint)
      return command.add(
          {.kind = Reason::Kind::host, .decision = Decision::prompt, .message = action});
    const access::Ruling ruling = hosts_.decide(*endpoint);
    // The sandbox's own loopback is free.
    const bool is_by_default = ruling.rules.empty() ||
                               (leaves_doubt_open_ && contains(hosts_.catch_alls, ruling.rules[0]));
    if (is_by_default && access::is_localhost(endpoint->host)) return;
    Reason reason{.kind = Reason::Kind::host, .decision = ruling.decision, .message = action};
    if (ruling.rules.empty()) {
      reason.message += ", which no rule allows; to permit it: " + endpoint->allowing_rule();
    } else {
      reason.access_rule = ruling.rules[0];
    }
    if (!remote.is_certain && reason.decision == Decision::forbidden) {
      reason.decision = Decision::prompt;
      verdict.possibly_forbidden = true;
    }
    command.add(std::move(reason));
  }

 private:
  // A version with no host rules refuses no command for its hosts; it only has no network.
  void let_one_version_answer(std::size_t version) {
    const access::Fallback::OfVersion fallback = hosts_.fallback.versions.at(version);
    hosts_.fallback.versions.fill(fallback);
    for (access::HostEntry& entry : hosts_.entries) entry.standing = access::Standing::trusted;
  }

  access::Hosts hosts_;
  bool leaves_doubt_open_;
  bool has_rules_ = false;
  bool has_network_ = false;
  bool allows_all_ = false;
};

}  // namespace

bool is_connection(const shell::Word& target) {
  return target.text.starts_with("/dev/tcp/") || target.text.starts_with("/dev/udp/");
}

void add_host_reasons(Verdict& verdict, const Trace& trace, const policy::Policy& policy,
                      bool leaves_doubt_open) {
  std::map<std::size_t, HostJudge> judges;  // by scope; most scripts name no host
  for (std::size_t at = 0; at < trace.commands.size(); ++at) {
    CommandVerdict& command = verdict.commands[at];
    const bool connects = std::ranges::any_of(trace.commands[at].redirections, is_connection,
                                              &shell::Redirection::target);
    if (connects && leaves_doubt_open) {
      leave_to_gateway(verdict, command, "opens a connection");
    } else if (connects) {
      command.add({.kind = Reason::Kind::host,
                   .decision = Decision::prompt,
                   .message = "opens a connection"});
    }
    for (const Remote& remote : remotes_in(trace.commands[at])) {
      const std::size_t scope = command.scope;
      const Conditions& conditions =
          verdict.terms.host_scopes.empty() ? verdict.conditions : verdict.terms.host_scopes[scope];
      const HostJudge& judge =
          judges.try_emplace(scope, policy, conditions, leaves_doubt_open).first->second;
      judge.add_reasons(verdict, command, remote);
    }
  }
}

}  // namespace vaultc::judge
