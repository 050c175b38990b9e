#include <sys/wait.h>

#include <csignal>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/event_output.hpp"
#include "cli/output.hpp"
#include "cli/questions.hpp"
#include "cli/verdict_output.hpp"
#include "engine/launch.hpp"
#include "exec/common/child.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

exec::Withheld withheld_by(const Arguments& arguments) {
  constexpr std::pair<std::string_view, exec::Layer> layers[] = {
      {"bwrap", exec::Layer::bubblewrap},
      {"landlock", exec::Layer::landlock},
      {"seccomp", exec::Layer::seccomp},
      {"nftables", exec::Layer::nftables},
      {"proc", exec::Layer::fresh_proc}};
  exec::Withheld withheld;
  for (const auto& [name, layer] : layers) {
    if (contains(arguments.values("without"), name)) withheld.layers.push_back(layer);
  }
  if (const std::optional<std::string> abi = arguments.value("landlock-abi")) {
    withheld.newest_landlock_abi = parse_number<std::uint8_t>(*abi);
    if (!withheld.newest_landlock_abi) throw_usage("--landlock-abi takes a number");
  }
  return withheld;
}

engine::LaunchRequest request_in(const Arguments& arguments) {
  if (arguments.command.empty() == !arguments.has("shell"))
    throw_usage("say one thing to run", "give `-- COMMAND`, or --shell");
  engine::LaunchRequest request{.command = arguments.command,
                                .script = arguments.value("shell"),
                                .session = arguments.value("session"),
                                .watches_reading = arguments.has("explain"),
                                .withheld = withheld_by(arguments)};
  if (arguments.has("yes")) request.consent = engine::Consent::yes;
  if (arguments.has("approved")) request.consent = engine::Consent::approved;
  for (const std::string& text : arguments.values("publish")) {
    const std::optional<std::uint16_t> port = access::parse_port(text);
    if (!port) throw_usage("--publish takes a port from 1 to 65535");
    if (!contains(request.published_ports, *port)) request.published_ports.push_back(*port);
  }
  return request;
}

void say_refused(const judge::Verdict& verdict, std::string_view lead) {
  print_error(format_text("vaultc: {}\n  {}\n", lead, replace_all(explain(verdict), "\n", "\n  ")));
}

bool gets_permission(const engine::Engine& engine, engine::Launch& launch) {
  const judge::Verdict& verdict = launch.verdict();
  if (verdict.decision == access::Decision::forbidden) say_refused(verdict, "refused");
  if (launch.needs_a_person() && !ask_about_command(engine, launch)) {
    say_refused(verdict, verdict.possibly_forbidden
                             ? "refused: this may be a forbidden command, which only a person at a "
                               "terminal can approve"
                             : "refused: this needs approval, and there is no terminal to ask on");
  }
  return launch.is_permitted();
}

void start(engine::Launch& launch, bool explains) {
  do {
    const engine::Prepared prepared = launch.prepare();
    if (explains)
      print_error("vaultc: " + to_text(launch.verdict()) + describe_reach(prepared.plan, true) +
                  to_text(prepared.fidelity));
    if (!prepared.weaker.empty()) notify("weaker sandbox: " + prepared.weaker);
    if (!prepared.not_shared.empty()) notify("this session shares less: " + prepared.not_shared);
  } while (!launch.start());
  if (const std::string weaker = launch.weaker_than_hoped(); !weaker.empty())
    notify("weaker sandbox: " + weaker);
}

// Gives the command's `wait` status.
int run_to_its_end(engine::Launch& launch, bool explains) {
  HostQuestions questions(launch);
  start(launch, explains);
  EventOutput output(launch.plan(), explains);
  while (true) {
    const std::optional<plan::Event> event = launch.next_event(questions.input());
    questions.take_answer_if_any();
    if (!event) continue;
    std::visit(
        [&]<typename What>(const What& what) {
          if constexpr (std::is_same_v<What, plan::HostQuestion>) {
            questions.add(what);
          } else {
            output.say(what);
          }
        },
        *event);
    if (const auto* ended = std::get_if<plan::CommandEnded>(&*event)) return ended->wait_status;
  }
}

// Nothing if the command may not run.
std::optional<int> launch_command(const Arguments& arguments) {
  engine::LaunchRequest request = request_in(arguments);
  const engine::Engine& engine = open_engine(engine_options(arguments));
  mention_trust(engine);
  engine::Launch launch(engine, std::move(request));
  if (!gets_permission(engine, launch)) return std::nullopt;
  if (!engine.context().workspace_is_writable)
    notify(
        "this folder is too wide to be a workspace by default, so it is read-only; see "
        "--workspace");
  ask_about_paths(launch);
  const int status = run_to_its_end(launch, arguments.has("explain"));
  launch.leave_rest_to_background();
  return status;
}

int run_sandboxed(const Arguments& arguments) {
  const std::optional<int> status = launch_command(arguments);
  if (!status) return exec::exit_refused;
  // A shell stops its own loop only if its child died of the interrupt.
  if (WIFSIGNALED(*status) && WTERMSIG(*status) == SIGINT) raise(SIGINT);
  return host::exit_code_of(*status);
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "check a command, ask if needed, and run it in the sandbox",
      .usage = "[POLICY] -- COMMAND...\n[POLICY] --shell TEXT",
      .details =
          "With no terminal, a prompt refuses. Exits with the command's own code, or with 125 "
          "if\nvaultc failed, 126 if the command was refused and 127 if it was not found.",
      .options = {{"yes", "", "answer the command's prompt, unless it may be forbidden", 'y'},
                  {"approved", "", "a person has already approved it; hooks pass this"},
                  {"project", "DIR", "find the workspace and policy from here; hooks pass this"},
                  {"explain", "", "show what it may touch, and every refusal, of reading too"},
                  {"session", "NAME",
                   "share /tmp, the loopback and running processes with others of this name"},
                  {"publish", "PORT", "let the host's loopback reach this port in the sandbox"},
                  {"shell", "TEXT", "judge a script, and run it with Bash"},
                  {"without", "bwrap|landlock|seccomp|nftables|proc",
                   "act as a machine that lacks this"},
                  {"landlock-abi", "N", "act as a kernel with this Landlock"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc run -- npm install",
      .error_status = exec::exit_failed,
      .takes_command = true,
      .run = run_sandboxed};
}

}  // namespace vaultc::cli
