#include <sys/wait.h>

#include <csignal>
#include <mutex>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/approval.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/audit.hpp"
#include "exec/common/executor.hpp"
#include "host/process.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

using policy::Decision;

void tell_refusal(const exec::Refusal& refusal) {
  notify(format_text("refused {}: {}{}", refusal.subject, refusal.reason,
                     refusal.remedy.empty() ? "" : "; to permit it: " + refusal.remedy));
}

class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        script_(arguments.value("shell")),
        text_(script_.value_or(shell_join(arguments.command))),
        engine_(engine::Engine::lasting(engine_options(arguments))),
        audit_(engine_, "run", text_),
        verdict_(script_ ? engine_.judge().script(*script_)
                         : engine_.judge().command(arguments.command)) {
    launch_.command =
        script_ ? std::vector<std::string>{"bash", "-c", "--", *script_} : arguments.command;
    launch_.conditions = verdict_.conditions;
    for (const std::string& text : arguments.values("publish")) {
      const std::optional<std::uint16_t> port = access::parse_port(text);
      if (!port) throw_usage("--publish takes a port from 1 to 65535");
      if (!contains(launch_.published_ports, *port)) launch_.published_ports.push_back(*port);
    }
  }

  int finish() {
    mention_trust(engine_);
    audit_.record("decision", {{"decision", std::string(name_of(verdict_.decision))},
                               {"rules", deciding_places(verdict_)}});
    if (!is_permitted()) return exec::exit_refused;
    if (!engine_.site().workspace_is_writable)
      notify(
          "this folder is too wide to be a workspace by default, so it is read-only; see "
          "--workspace");
    for (const access::RuleRef& rule :
         compile::path_questions(engine_.policy(), verdict_.conditions)) {
      if (approves_path(*rule)) launch_.approved_paths.insert(rule->summary);
    }
    const int status = exec::launch(launch_options());
    const int code = host::exit_code_of(status);
    for (const exec::Refusal& refusal : refusals_) {
      if (refusal.kind == exec::Refusal::Kind::protection ||
          (code != 0 && arguments_.has("explain")))
        tell_refusal(refusal);
    }
    audit_.record_exit(code);
    // A shell stops its own loop only if its child died of the interrupt.
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) raise(SIGINT);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS)
      notify("the command was killed for a system call that the policy does not list");
    return code;
  }

 private:
  plan::Plan make_plan(const std::string& temporary_folder) const {
    compile::Site site = engine_.site();
    site.temporary_folder = temporary_folder;
    if (site.disk->status(site.workspace).kind != FileKind::folder)
      throw file_error(site.workspace, "file", "the workspace is not a folder");
    return compile::compile(engine_.policy(), load::base_profile(), site, launch_);
  }

  bool refuse(std::string_view lead) const {
    print_error(
        format_text("vaultc: {}\n  {}\n", lead, replace_all(explain(verdict_), "\n", "\n  ")));
    return false;
  }

  bool is_permitted() {
    if (verdict_.decision != Decision::prompt)
      return verdict_.decision == Decision::allow || refuse("refused");
    if (arguments_.has("approved") || (arguments_.has("yes") && !verdict_.possibly_forbidden)) {
      audit_.record("approval", {{"answer", arguments_.has("approved") ? "--approved" : "--yes"}});
      return true;
    }
    const plan::Plan plan = make_plan(engine_.site().temporary_folder);
    const Approval approval = ask_approval(
        engine_,
        {text_, arguments_.operands.empty() ? arguments_.command : std::vector<std::string>{},
         verdict_, plan});
    constexpr const char* answers[] = {"no", "once", "always", "no terminal"};
    audit_.record("approval", {{"answer", answers[static_cast<int>(approval)]}});
    if (approval != Approval::no_terminal) return approval != Approval::no;
    return refuse(verdict_.possibly_forbidden
                      ? "refused: this may be a forbidden command, which only a person at a "
                        "terminal can approve"
                      : "refused: this needs approval, and there is no terminal to ask on");
  }

  bool approves_path(const access::RuleInfo& rule) {
    const auto [answer, is_new] = path_answers_.try_emplace(rule.summary);
    if (!is_new) return answer->second;
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    const std::string what = rule.summary + " (" + rule.place() + ")";
    if (!terminal) notify("there is no terminal to ask on, so this stays closed: " + what);
    answer->second =
        terminal && terminal->confirm(printable(format_text("vaultc: open {} for this command? {}",
                                                            what, rule.justification)));
    audit_.record("approval", {{"rule", what}, {"answer", answer->second ? "once" : "no"}});
    return answer->second;
  }

  exec::LaunchOptions launch_options() {
    exec::LaunchOptions options{
        .make_plan = [this](const std::string& folder) { return make_plan(folder); },
        .without = arguments_.values("without")};
    // Git replaces its config by renaming, and may report success though that failed.
    const auto is_git = [](const judge::CommandVerdict& command) {
      return has_text(command.text, "git ");
    };
    if (std::ranges::any_of(verdict_.commands, is_git)) options.observe = exec::Observe::renames;
    if (const auto abi = arguments_.value("landlock-abi");
        abi && !(options.landlock_abi = parse_number<std::uint8_t>(*abi)))
      throw_usage("--landlock-abi takes a number");
    options.notice = notify;
    options.refused = [this](const exec::Refusal& refusal) {
      const std::lock_guard lock(mutex_);
      if (refusal.kind != exec::Refusal::Kind::host) return refusals_.push_back(refusal);
      tell_refusal(refusal);
      audit_.record("refused-connection", {{"host", refusal.subject}, {"reason", refusal.reason}});
    };
    options.answered = [this](const access::Endpoint& endpoint, bool approved) {
      audit_.record("approval", {{"host", endpoint.text()}, {"answer", approved ? "once" : "no"}});
    };
    if (!arguments_.has("explain")) return options;
    options.observe = exec::Observe::everything;
    options.prepared = [this](const plan::Plan& plan, const plan::FidelityReport& fidelity) {
      print_error("vaultc: " + to_text(verdict_) + describe_reach(plan, true) + to_text(fidelity));
    };
    return options;
  }

  const Arguments& arguments_;
  std::optional<std::string> script_;
  std::string text_;
  const engine::Engine& engine_;
  engine::Audit audit_;
  judge::Verdict verdict_;
  compile::Launch launch_;
  std::map<std::string, bool> path_answers_;
  std::mutex mutex_;
  std::vector<exec::Refusal> refusals_;
};

int run_sandboxed(const Arguments& arguments) {
  if (arguments.command.empty() == !arguments.has("shell"))
    throw_usage("say one thing to run", "give `-- COMMAND`, or --shell");
  return Run(arguments).finish();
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
                  {"explain", "", "show what it may touch, and after a failure what was refused"},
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
