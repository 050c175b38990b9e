#include <fcntl.h>
#include <unistd.h>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/launching.hpp"
#include "cli/log_options.hpp"
#include "cli/output.hpp"
#include "engine/learn/approvals.hpp"
#include "engine/learn/learning_request.hpp"
#include "engine/learn/proposal.hpp"
#include "engine/learn/watcher.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

constexpr int exit_may_not_run = 1;

// Standard output is for the rules alone, so while this lasts it leads to standard error.
class OutputAside {
 public:
  OutputAside() : saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    if (!saved_ || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
      throw_system_error("set standard output aside");
  }
  OutputAside(const OutputAside&) = delete;
  ~OutputAside() { dup2(saved_.get(), STDOUT_FILENO); }

 private:
  Descriptor saved_;
};

engine::LaunchRequest learning_request(const Arguments& arguments) {
  engine::LaunchRequest request{.command = arguments.command, .script = arguments.value("shell")};
  if (arguments.has("yes")) request.consent = engine::Consent::yes;
  for (const std::string& text : arguments.values("allow-host")) {
    const std::optional<access::Endpoint> endpoint = access::Endpoint::parse(text);
    if (!endpoint) throw_usage(format_text("`{}` is not HOST:PORT", shorten(text)));
    request.approved_hosts.push_back(*endpoint);
  }
  return request;
}

// Nothing if the command may not run. `engine` is one that learns.
std::optional<engine::Needs> needs_of_a_run(const engine::Engine& engine,
                                            const Arguments& arguments) {
  engine::LaunchRequest request = engine::request_to_learn(engine, learning_request(arguments));
  const std::string script = request.script.value_or(shell_join(request.command));

  engine::Watcher watcher(engine, script, host::Terminal::open().has_value());
  std::optional<int> status;
  {
    const OutputAside aside;
    engine::Launch launch(engine, std::move(request));
    status = carry_out(engine, launch, {.watch = [&](const plan::Event& event) {
                         return watcher.take(event, launch.plan());
                       }});
  }
  if (!status) return std::nullopt;
  const int exit_code = exit_code_after(status);
  if (!watcher.had_scratch_home())
    notify(
        "the home folder cannot be scratch as a whole here, so a refused write may hide later "
        "ones");
  if (exit_code != 0)
    notify(format_text(
        "the command failed with exit code {}, so it may need more; add the rules and learn again",
        exit_code));
  return watcher.needs(exit_code != 0);
}

void show_proposal(const engine::Proposal& proposal, const Arguments& arguments) {
  if (proposal.rules.empty()) notify("there is no rule to propose");
  if (!arguments.wants_json()) return print(to_starlark(proposal));
  Json rules = Json::array();
  for (const engine::ProposedRule& rule : proposal.rules)
    rules.push_back({{"rule", rule.call}, {"comment", rule.comment}});
  Json withheld = Json::array();
  for (const auto& [reason, subjects] : proposal.withheld)
    withheld.push_back({{"reason", reason}, {"subjects", subjects}});
  print_json({{"policy", to_starlark(proposal)}, {"rules", rules}, {"not_proposed", withheld}});
}

int learn_rules(const Arguments& arguments) {
  const int sources = static_cast<int>(wants_log(arguments)) +
                      static_cast<int>(arguments.has("shell")) +
                      static_cast<int>(!arguments.command.empty());
  if (sources != 1)
    throw_usage("say one thing to learn from", "give `-- COMMAND`, --shell or --log");
  engine::Options options = engine_options(arguments);
  options.supervised = true;
  const engine::Engine& in_force = open_engine(options);
  mention_trust(in_force);

  std::optional<engine::Needs> needs;
  if (wants_log(arguments)) {
    engine::LogReader log(options, log_choice(arguments));
    needs = approved_in(log, in_force);
    require_events(log);
  } else {
    options.is_learning = true;
    options.load.print = load::print_nothing;
    needs = needs_of_a_run(open_engine(std::move(options)), arguments);
  }
  if (!needs) return exit_may_not_run;
  show_proposal(propose(*needs, in_force), arguments);
  return 0;
}

}  // namespace

Command learn_command() {
  return {.name = "learn",
          .summary = "run a command in the sandbox, and print the rules that it lacked",
          .usage = "[POLICY] -- COMMAND...\n[POLICY] --shell TEXT\n[POLICY] --log",
          .details =
              "Writes to the home folder are dropped afterwards, and a new host is asked about. "
              "The command's\noutput goes to standard error. Applies nothing. Exits with 0, 1 if "
              "the command may not run, or 2.",
          .options = {{"shell", "TEXT", "learn from a script, which Bash runs"},
                      {"allow-host", "HOST:PORT", "let the command reach this, without a question"},
                      {"yes", "", "answer a rule's prompt, unless it may be forbidden", 'y'},
                      {"log", "", "learn from what was approved in this project's log"},
                      log_file_option,
                      log_session_option,
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc learn -- npm install >> rules.star",
          .takes_command = true,
          .run = learn_rules};
}

}  // namespace vaultc::cli
