#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/launching.hpp"
#include "exec/common/child.hpp"

namespace vaultc::cli {
namespace {

exec::Withheld withheld_by(const Arguments& arguments) {
  constexpr std::pair<std::string_view, exec::Layer> layers[] = {
      {"bwrap", exec::Layer::bubblewrap},  {"landlock", exec::Layer::landlock},
      {"seccomp", exec::Layer::seccomp},   {"listener", exec::Layer::listener},
      {"nftables", exec::Layer::nftables}, {"proc", exec::Layer::fresh_proc},
      {"cgroup", exec::Layer::cgroups},    {"staging", exec::Layer::staging}};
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
  request.wants_checkpoint = arguments.has("checkpoint");
  if (arguments.has("yes")) request.consent = engine::Consent::yes;
  if (arguments.has("approved")) request.consent = engine::Consent::approved;
  for (const std::string& text : arguments.values("publish")) {
    const std::optional<std::uint16_t> port = access::parse_port(text);
    if (!port) throw_usage("--publish takes a port from 1 to 65535");
    if (!contains(request.published_ports, *port)) request.published_ports.push_back(*port);
  }
  return request;
}

int run_sandboxed(const Arguments& arguments) {
  engine::LaunchRequest request = request_in(arguments);
  const engine::Engine& engine = open_engine(engine_options(arguments));
  mention_trust(engine);
  std::optional<int> status;
  {
    engine::Launch launch(engine, std::move(request));
    status = carry_out(engine, launch, {.explains = arguments.has("explain")});
  }
  return exit_code_after(status);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "check a command, ask if needed, and run it in the sandbox",
          .usage = "[POLICY] -- COMMAND...\n[POLICY] --shell TEXT",
          .details =
              "With no terminal, a prompt refuses. Exits with the command's own code, or with 125 "
              "if\nvaultc failed, 126 if the command was refused and 127 if it was not found. Past "
              "a limit,\nit exits with 124 for time, and otherwise 137.",
          .options = {{"yes", "", "answer the command's prompt, unless it may be forbidden", 'y'},
                      {"approved", "", "a person has already approved it"},
                      {"project", "DIR", "find the workspace and policy from here"},
                      {"checkpoint", "", "record the workspace first, for `vaultc undo`"},
                      {"explain", "", "show what it may touch, and every refusal, of reading too"},
                      {"session", "NAME",
                       "share /tmp, the loopback and running processes with others of this name"},
                      {"publish", "PORT", "let the host's loopback reach this port in the sandbox"},
                      {"shell", "TEXT", "judge a script, and run it with Bash"},
                      {"without", "bwrap|landlock|seccomp|listener|nftables|proc|cgroup|staging",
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
