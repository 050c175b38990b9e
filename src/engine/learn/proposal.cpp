#include "engine/learn/proposal.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/advice.hpp"
#include "engine/advice/path_kinds.hpp"
#include "engine/learn/command_proposals.hpp"
#include "engine/learn/folders.hpp"
#include "engine/learn/library_fit.hpp"
#include "engine/log/redaction.hpp"

namespace vaultc::engine {
namespace {

using access::Access;
using access::Decision;

std::string restricted_by(const access::RuleInfo& rule) {
  if (rule.is_written())
    return format_text("{} restricts it, and no allow undoes that", rule.place());
  return "the base profile protects it. " + rule.justification;
}

// Link-local, where a cloud machine's credentials are served.
bool is_metadata_address(const std::string& host) {
  const std::optional<access::Address> address = access::Address::parse(host);
  const auto covers = [&](std::string_view block) {
    return access::HostPattern::parse(block).value().matches(address->destination().text());
  };
  return address && (covers("169.254.0.0/16") || covers("fe80::/10") || covers("fd00:ec2::/32"));
}

// What is known of a rule that is wanted, and the commands that want it.
struct WantedGrant {
  std::string comment;
  std::set<Words> stems;  // an empty one stands for a script that no `when` would fit
  std::string subject;    // for where it is withheld after all
};

class Proposer {
 public:
  Proposer(const Needs& needs, const Engine& engine)
      : needs_(needs), engine_(engine), library_(engine), proposal_{.withheld = needs.withheld} {}

  Proposal run() {
    propose_commands(needs_, engine_, proposal_);
    for (const CommandNeeds& command : needs_.commands) take(command);
    library_.add_to(proposal_);
    add_path_rules();
    for (const auto& [call, wanted] : hosts_) add_grant(call, wanted);
    add_system_calls();
    if (!proposal_.rules.empty()) add_default_posture();
    return std::move(proposal_);
  }

 private:
  void take(CommandNeeds command) {
    traces_processes_ = traces_processes_ || command.traces_processes;
    system_calls_.merge(command.system_calls);
    if (command.paths.empty() && command.hosts.empty()) return;
    const policy::Conditions conditions = command.script.empty()
                                              ? policy::Conditions{}
                                              : engine_.judge().script(command.script).conditions;
    const Words stem = stem_for(command.script);
    const std::string who = command.script.empty()
                                ? "A session was allowed to"
                                : mention_of(command.script, engine_) + " needs to";

    std::erase_if(command.paths, [&](const PathNeed& need) { return !lacks(need, conditions); });
    const access::Hosts hosts = hosts_under(engine_.policy(), conditions);
    for (const auto& [endpoint, need] : command.hosts) {
      if (!need.address.empty()) want_address(endpoint, need.address, stem);
    }
    std::erase_if(command.hosts, [&](const auto& host) { return !lacks(host.first, hosts); });
    library_.meet(command);

    for (const FolderGrant& grant : folders_for(command.paths, engine_, proposal_.withheld)) {
      WantedGrant& wanted = paths_[{grant.path, grant.access}];
      wanted.comment =
          format_text("{} {} this.", who,
                      grant.access == Access::connect ? "connect to" : name_of(grant.access));
      wanted.subject = use_of_path(grant.access, grant.path, engine_.context().home);
      wanted.stems.insert(stem);
    }
    for (const auto& [endpoint, need] : command.hosts) {
      const auto next = command.hosts.upper_bound(endpoint);
      const bool has_port_too = next != command.hosts.end() && next->first.host == endpoint.host;
      if (endpoint.port == 0 && has_port_too) continue;
      want_host(endpoint, stem,
                format_text("{} reach this.{}", who,
                            need.was_approved ? "" : " Check it: it was not contacted."));
    }
  }

  // What a rule restricts is not lacking either, and is listed.
  bool lacks(const PathNeed& need, const policy::Conditions& conditions) {
    const access::Ruling ruling = engine_.judge_path(need.path, need.access, conditions);
    if (ruling.decision == Decision::allow) return false;
    if (ruling.rules.empty() || ruling.rules[0]->decision == Decision::allow) return true;
    proposal_.withheld[restricted_by(*ruling.rules[0])].insert(
        use_of_path(need.access, need.path, engine_.context().home));
    return false;
  }

  bool lacks(const access::Endpoint& endpoint, const access::Hosts& hosts) {
    const access::Ruling ruling =
        endpoint.port == 0 ? hosts.decide_name(endpoint.host) : hosts.decide(endpoint);
    if (ruling.decision == Decision::allow) return false;
    const auto restriction = std::ranges::find_if(ruling.rules, [&](const access::RuleRef& rule) {
      return rule->decision != Decision::allow && !contains(hosts.catch_alls, rule);
    });
    if (restriction == ruling.rules.end()) return may_propose(endpoint);
    proposal_.withheld[restricted_by(**restriction)].insert("connecting to " + endpoint.text());
    return false;
  }

  bool may_propose(const access::Endpoint& endpoint) {
    if (!is_metadata_address(endpoint.host)) return true;
    proposal_.withheld["cloud machines serve their credentials at such addresses"].insert(
        "connecting to " + endpoint.text());
    return false;
  }

  void want_address(const access::Endpoint& name, const std::string& address, const Words& stem) {
    const access::Endpoint endpoint{.host = address, .port = name.port};
    if (may_propose(endpoint))
      want_host(endpoint, stem,
                format_text("{} leads to this private address. Check it: it was not contacted.",
                            name.host));
  }

  void want_host(const access::Endpoint& endpoint, const Words& stem, std::string comment) {
    WantedGrant& wanted = hosts_[endpoint.allowing_rule()];
    wanted.comment = std::move(comment);
    wanted.subject = "connecting to " + endpoint.text();
    wanted.stems.insert(stem);
  }

  // The `when` that the whole script meets; empty if there is none.
  Words stem_for(const std::string& script) const {
    for (const ScriptPart& part : parts_of(script, engine_)) {
      Words stem = stem_of(part.words, engine_);
      const std::string text = format_text("path_rule(\"/any\", when = {})", starlark_list(stem));
      if (first_finding(text, engine_) || redactor_.redacted(text) != text) continue;
      if (contains(conditions_met_wholly(load::load_text("trial", text)->policy(), script, engine_),
                   policy::Fit::all))
        return stem;
    }
    return {};
  }

  std::string quoted_path(const std::string& path) const {
    const compile::ProjectContext& context = engine_.context();
    const auto beneath = [&](const std::string& folder) {
      return literal_pattern(path.substr(folder.size() + 1));
    };
    if (is_within(parent_path(path), context.workspace) && context.workspace_is_writable)
      return starlark_quote(beneath(context.workspace));
    if (context.home != "/" && is_within(parent_path(path), context.home))
      return starlark_quote("~/" + beneath(context.home));
    return starlark_quote(literal_pattern(path));
  }

  void add_path_rules() {
    // A grant takes over the commands of those inside it, and writing brings reading with it.
    for (auto at = paths_.begin(); at != paths_.end();) {
      const std::string& path = at->first.first;
      const Access access = at->first.second;
      const auto outer = std::ranges::find_if(paths_, [&](const auto& other) {
        const auto& [other_path, other_access] = other.first;
        const bool includes =
            other_access == access || (other_access == Access::write && access == Access::read);
        return other.first != at->first && includes && is_within(path, other_path) &&
               other.second.stems == at->second.stems;
      });
      at = outer == paths_.end() ? std::next(at) : paths_.erase(at);
    }
    for (const auto& [grant, wanted] : paths_)
      add_grant(
          format_text("path_rule({}, \"{}\")", quoted_path(grant.first), name_of(grant.second)),
          wanted);
  }

  void add_grant(std::string call, const WantedGrant& wanted) {
    const bool has_one_user = wanted.stems.size() == 1 && !wanted.stems.begin()->empty();
    if (has_one_user) call = with_condition(std::move(call), *wanted.stems.begin());
    if (const std::optional<Diagnostic> finding = first_finding(call, engine_)) {
      proposal_.withheld["`lint` would say: " + finding->message].insert(wanted.subject);
    } else {
      proposal_.rules.push_back({.comment = wanted.comment, .call = std::move(call)});
    }
  }

  void add_system_calls() {
    if (traces_processes_) {
      proposal_.loads["tools"].emplace("debugging");
      proposal_.rules.push_back(
          {.comment = "The command traces its own processes.", .call = "debugging()"});
    }
    for (const std::string& name : system_calls_)
      proposal_.rules.push_back({.comment = "The base profile leaves this system call out.",
                                 .call = format_text("syscall_rule({})", starlark_quote(name))});
  }

  // So that the rules also work as a policy that is named, which gets no posture by default.
  void add_default_posture() {
    const std::vector<policy::Defaults>& calls = engine_.policy().defaults;
    if (calls.size() != 1 || !calls[0].statement.source->is_embedded()) return;
    proposal_.loads["postures"].emplace("cautious");
    proposal_.rules.insert(
        proposal_.rules.begin(),
        {.comment = "The posture that applies until a policy chooses one.", .call = "cautious()"});
  }

  const Needs& needs_;
  const Engine& engine_;
  Redactor redactor_{engine_.policy(), engine_.options().environment, ""};
  LibraryFit library_;
  Proposal proposal_;
  std::map<std::pair<std::string, Access>, WantedGrant> paths_;
  std::map<std::string, WantedGrant> hosts_;
  std::set<std::string> system_calls_;
  bool traces_processes_ = false;
};

// A proposal is meant to be committed, so nothing in it may be a secret.
Proposal without_secrets(Proposal proposal, const Needs& needs, const Engine& engine) {
  std::string scripts;
  for (const CommandNeeds& command : needs.commands) scripts += command.script + " ";
  const Redactor redactor(engine.policy(), engine.options().environment, scripts);
  Withheld withheld;
  for (const auto& [reason, subjects] : proposal.withheld) {
    for (const std::string& subject : subjects)
      withheld[redactor.redacted(reason)].insert(redactor.redacted(subject));
  }
  std::erase_if(proposal.rules, [&](ProposedRule& rule) {
    rule.comment = redactor.redacted(std::move(rule.comment));
    const std::string masked = redactor.redacted(rule.call);
    if (masked != rule.call) withheld["it holds a secret"].insert(masked);
    return masked != rule.call;
  });
  proposal.withheld = std::move(withheld);
  return proposal;
}

// One line, whatever it holds, and never one that would silence `lint`.
std::string comment_line(std::string_view text) {
  constexpr std::size_t longest_comment = 200;
  const std::string safe = printable(shorten(text, longest_comment));
  return "# " +
         replace_all(safe.substr(0, safe.find_last_not_of(' ') + 1), "vaultc: ignore[",
                     "vaultc ignore[") +
         "\n";
}

}  // namespace

Proposal propose(const Needs& needs, const Engine& engine) {
  return without_secrets(Proposer(needs, engine).run(), needs, engine);
}

std::string to_starlark(const Proposal& proposal) {
  constexpr std::size_t most_subjects_listed = 5;
  std::vector<std::string> blocks;
  if (!proposal.loads.empty()) blocks.emplace_back();
  for (const auto& [module, functions] : proposal.loads) {
    const std::string names = starlark_list(std::vector(functions.begin(), functions.end()));
    blocks.back() +=
        format_text("load(\"@std//{}.star\", {})\n", module, names.substr(1, names.size() - 2));
  }
  for (const ProposedRule& rule : proposal.rules)
    blocks.push_back(comment_line(rule.comment) + rule.call + "\n");
  for (const auto& [reason, subjects] : proposal.withheld) {
    std::string& block = blocks.emplace_back(comment_line("Not proposed: " + reason));
    std::size_t listed = 0;
    for (const std::string& subject : subjects) {
      if (listed++ < most_subjects_listed) block += comment_line("  " + subject);
    }
    if (listed > most_subjects_listed)
      block += format_text("#   and {} more\n", listed - most_subjects_listed);
  }
  return join(blocks, "\n");
}

}  // namespace vaultc::engine
