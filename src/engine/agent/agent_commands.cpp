#include "engine/agent/agent_commands.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/path_kinds.hpp"
#include "engine/agent/shown_hosts.hpp"
#include "judge/unconfined.hpp"

namespace vaultc::engine {
namespace {

using access::Decision;
using judge::Reason;

// Every one of them must fit in the question.
constexpr std::size_t most_hosts_asked = 6;
constexpr std::size_t most_allowances_asked = 8;

judge::Surroundings surroundings_of(const Engine& engine) {
  const compile::ProjectContext& context = engine.context();
  return {.workspace = context.workspace,
          .working_folder = context.working_folder,
          .home = context.home};
}

judge::Trace trace_of(const Engine& engine, std::string_view script) {
  return judge::trace_script(script, surroundings_of(engine), engine.policy().executables);
}

judge::CommandVerdict one_reason(std::string command, Reason reason) {
  return {.text = std::move(command), .decision = reason.decision, .reasons = {std::move(reason)}};
}

judge::Verdict own_verdict(std::string command, Decision decision, std::string message) {
  const Reason reason{
      .kind = Reason::Kind::opaque, .decision = decision, .message = std::move(message)};
  return {.decision = decision, .commands = {one_reason(std::move(command), reason)}};
}

bool is_forbidden_by_a_written_rule(const judge::Verdict& verdict) {
  return std::ranges::any_of(verdict.commands, [](const judge::CommandVerdict& command) {
    return std::ranges::any_of(command.reasons, [](const Reason& reason) {
      return reason.decision == Decision::forbidden && reason.command_rule != nullptr &&
             access::is_written(reason.command_rule->standing);
    });
  });
}

struct AllowCommand {
  std::vector<Allowance> allowances;
  std::optional<std::string> session;
};

AllowCommand parse_options(std::span<const shell::Word> words, const Engine& engine) {
  if (!std::ranges::all_of(words, &shell::Word::is_known))
    throw Error(ErrorCode::usage, "each of its words must be spelt out");
  AllowCommand parsed;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->text.find('=');
    const std::string option = word->text.substr(0, equals);
    const auto kind = option.starts_with("--") ? supervisor::allowance_kind_named(option.substr(2))
                                               : std::nullopt;
    if (!kind && option != "--session")
      throw Error(ErrorCode::usage, "it takes only --host, --read, --write and --publish here");
    if (equals == std::string::npos && ++word == words.end())
      throw Error(ErrorCode::usage, format_text("`{}` needs a value", option));
    const std::string value = word->text.substr(equals == std::string::npos ? 0 : equals + 1);
    if (kind) {
      parsed.allowances.push_back(parse_allowance(*kind, value, engine.context()));
    } else {
      parsed.session = value;
    }
  }
  if (parsed.allowances.empty() || parsed.allowances.size() > most_allowances_asked)
    throw Error(ErrorCode::usage,
                "it takes from one to eight of --host, --read, --write and --publish");
  return parsed;
}

std::string wording_of(const Allowance& allowance) {
  switch (allowance.kind) {
    case Allowance::Kind::host: return "connect to " + allowance.subject;
    case Allowance::Kind::read: return "read " + allowance.subject;
    case Allowance::Kind::write: return "write " + allowance.subject;
    case Allowance::Kind::publish: break;
  }
  return "serve this machine on port " + allowance.subject;
}

// Throws if it cannot be done.
AgentVerdict ask_to_widen(const Engine& engine, const shell::Command& command) {
  AllowCommand parsed = parse_options(std::span(command.words).subspan(2), engine);
  const Options& options = engine.options();
  // With no sandbox of ours, it simply runs, and widens whichever session it names.
  if (options.unconfined && !parsed.session)
    throw Error(ErrorCode::usage,
                "commands are not confined here, so there is no session to widen");
  if (!options.unconfined && !options.session)
    throw Error(ErrorCode::usage,
                "the agent names no conversation, so there is no session to widen");
  if (!options.unconfined && parsed.session && parsed.session != options.session)
    throw Error(ErrorCode::usage, "an agent can widen only its own session; leave --session out");

  std::vector<std::string> deeds;
  for (const Allowance& allowance : parsed.allowances) {
    if (const std::string obstacle = obstacle_to(allowance, engine); !obstacle.empty())
      throw Error(ErrorCode::usage,
                  format_text("nothing can {}, since {}", wording_of(allowance), obstacle));
    deeds.push_back(wording_of(allowance));
  }
  const std::string whose = options.unconfined ? "that session" : "this conversation";
  AgentVerdict asked{.verdict = own_verdict(std::string(command.text), Decision::prompt,
                                            format_text("lets every later command of {} {}", whose,
                                                        join(deeds, ", and "))),
                     .needs_a_person = true};
  if (!options.unconfined) asked.allowances = std::move(parsed.allowances);
  return asked;
}

std::optional<AgentVerdict> judge_if_allow(const Engine& engine, std::string_view text) {
  if (!has_text(text, "allow")) return std::nullopt;
  const shell::Script script(text, engine.context().home);
  const shell::Command* command = judge::sole_command(script);
  if (command == nullptr || command->words.size() < 2 || !command->words[1].is("allow") ||
      !command->words[0].is_known() || programs::program_key(command->words[0].text) != "vaultc" ||
      command->words.back().is("--help"))
    return std::nullopt;
  try {
    return ask_to_widen(engine, *command);
  } catch (const Error& error) {
    return AgentVerdict{.verdict = own_verdict(std::string(command->text), Decision::forbidden,
                                               format_text("is refused: {}", error.what()))};
  }
}

bool has_a_prompt(const access::Hosts& hosts) {
  return hosts.fallback.joined() == Decision::prompt ||
         std::ranges::count(hosts.entries, Decision::prompt, &access::HostEntry::decision) > 0;
}

void add_hosts_to_ask(const Engine& engine, std::string_view script, AgentVerdict& judged) {
  judge::Verdict& verdict = judged.verdict;
  if (!has_a_prompt(hosts_under(engine.policy(), verdict.conditions))) return;
  std::vector<judge::CommandVerdict> questions;
  for (const ShownHost& shown : shown_hosts(trace_of(engine, script), engine.context())) {
    const access::Hosts hosts =
        hosts_under(engine.policy(), host_conditions_of(verdict, shown.command));
    const access::Ruling ruling = hosts.decide(shown.endpoint);
    const bool is_by_default = ruling.rules.empty() || contains(hosts.catch_alls, ruling.rules[0]);
    const bool is_own_loopback = is_by_default && access::is_localhost(shown.endpoint.host);
    if (ruling.decision != Decision::prompt || is_own_loopback) continue;
    if (questions.size() == most_hosts_asked) break;
    judged.hosts.push_back(shown.endpoint);
    // The gateway asks about these addresses under that name.
    if (access::is_localhost(shown.endpoint.host))
      judged.hosts.push_back({.host = "localhost", .port = shown.endpoint.port});
    questions.push_back(one_reason(
        shown.command, {.kind = Reason::Kind::host,
                        .decision = Decision::prompt,
                        .message = "connects to " + shown.endpoint.text(),
                        .access_rule = ruling.rules.empty() ? nullptr : ruling.rules[0]}));
  }
  if (questions.empty()) return;
  // First, since a long explanation is cut short. It says nothing twice.
  verdict.commands.insert(verdict.commands.begin(), questions.begin(), questions.end());
  verdict.decision = Decision::prompt;
}

}  // namespace

AgentVerdict judge_for_agent(const Engine& engine, std::string_view script) {
  AgentVerdict judged{.verdict = engine.judge().script(script)};
  if (is_forbidden_by_a_written_rule(judged.verdict)) return judged;
  if (std::optional<AgentVerdict> widening = judge_if_allow(engine, script))
    return std::move(*widening);

  judge::Verdict& verdict = judged.verdict;
  judged.needs_a_person = verdict.is_unconfined && verdict.decision == Decision::prompt;
  if (!engine.options().unconfined && !verdict.is_unconfined &&
      verdict.decision != Decision::forbidden)
    add_hosts_to_ask(engine, script, judged);
  return judged;
}

std::vector<Allowance> allowances_lacked(const Engine& engine, std::string_view script,
                                         const judge::Verdict& verdict) {
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const Reason& reason : command.reasons) {
      const bool is_on_access =
          reason.kind == Reason::Kind::host || reason.kind == Reason::Kind::path;
      if (reason.decision == Decision::forbidden && !is_on_access) return {};
    }
  }
  const judge::Trace trace = trace_of(engine, script);
  std::vector<Allowance> lacked;
  for (const ShownHost& shown : shown_hosts(trace, engine.context())) {
    const access::Hosts hosts =
        hosts_under(engine.policy(), host_conditions_of(verdict, shown.command));
    if (hosts.decide(shown.endpoint).decision == Decision::allow ||
        access::is_localhost(shown.endpoint.host))
      continue;
    lacked.push_back({.kind = Allowance::Kind::host, .subject = shown.endpoint.text()});
    if (!obstacle_to(lacked.back(), hosts).empty()) return {};
  }
  const PathKinds kinds({.workspace = engine.context().workspace, .home = engine.context().home},
                        engine.options().environment);
  for (const judge::PathQuestion& use :
       judge::find_path_uses(trace, surroundings_of(engine)).questions) {
    if (lacked.size() > most_allowances_asked) break;
    if (engine.judge_path(use.path, use.access, verdict.conditions).decision == Decision::allow)
      continue;
    const std::optional<Allowance> allowance =
        narrowest_allowance(host::locate(use.path).path, use.access == access::Access::write,
                            engine.file_table(verdict.conditions), kinds);
    if (!allowance) return {};
    if (!contains(lacked, *allowance)) lacked.push_back(*allowance);
  }
  if (lacked.size() > most_allowances_asked) return {};
  return lacked;
}

}  // namespace vaultc::engine
