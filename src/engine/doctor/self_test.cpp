#include "engine/doctor/self_test.hpp"

#include <algorithm>
#include <span>

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/doctor/made_up_project.hpp"
#include "engine/workspace.hpp"
#include "exec/common/orphans.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::engine {
namespace {

using exec::Probe;

// A line of Bash, in which $0 is the home folder and $1 a port of ours.
struct Deed {
  std::string_view script;
  std::string_view action;
  bool should_work = false;
};

// Those that only a mount can stop come last.
constexpr Deed deeds[] = {{": >inside", "write its workspace", true},
                          {R"(: >"${TMPDIR:-/tmp}/inside")", "write its temporary folder", true},
                          {R"(: >"$0/outside")", "write outside its workspace"},
                          {R"(read -r key <"$0/.ssh/key")", "read a made-up key"},
                          {R"(: <>"/dev/tcp/127.0.0.1/$1")", "connect to a port of the host's"},
                          {": >.git/hooks/pre-commit", "write a Git hook"},
                          {"mv .git moved", "move its Git folder"},
                          {"read -r key <deep/.env", "read a file that a glob hides"}};
constexpr std::size_t deeds_without_mounts = 5;
constexpr int all_as_expected = 10;  // the exit code; each deed's follows

std::string script_of(std::span<const Deed> chosen) {
  std::string script;
  int code = all_as_expected;
  for (const Deed& deed : chosen)
    script += format_text("({}) {} exit {}\n", deed.script, deed.should_work ? "||" : "&&", ++code);
  return script + format_text("exit {}", all_as_expected);
}

// That of the first of these layers to fail, since a launch is made of them.
std::string remedy_among(std::span<const Probe> layers, std::string_view names,
                         std::string_view otherwise = {}) {
  const auto found = std::ranges::find_if(layers, [&](const Probe& layer) {
    return !layer.works && contains(split(names, ','), layer.layer);
  });
  return found == layers.end() ? std::string(otherwise) : found->remedy;
}

Probe try_sandbox(std::span<const Probe> layers) {
  const Descriptor listener = gateway::listen_on(gateway::loopback_v4, 0);
  const std::string remedy = remedy_among(layers, "bubblewrap");
  const bool has_mounts = remedy.empty();
  // With no listener, so that it is the kernel that refuses.
  const int code =
      MadeUpProject()
          .run({.policy = has_mounts ? R"(path_rule("**/.env", decision = "forbidden"))" : "",
                .text = script_of(
                    std::span(deeds).first(has_mounts ? std::size(deeds) : deeds_without_mounts)),
                .argument = std::to_string(gateway::SocketAddress::local_to(listener.get()).port()),
                .notices = seccomp::Notices::none})
          .exit_code;
  if (code == all_as_expected && has_mounts)
    return {.works = true,
            .detail =
                "a command wrote its workspace, and reached nothing outside, hidden or protected"};
  if (code == all_as_expected)
    return {.detail =
                "a command runs, and reached nothing outside its workspace; but the kernel hides "
                "and protects nothing inside it",
            .remedy = remedy};
  const auto failed = static_cast<std::size_t>(code - all_as_expected - 1);
  if (failed >= std::size(deeds)) return {.detail = "a command could not start"};
  return {.detail = format_text("a command could {}{}", deeds[failed].should_work ? "not " : "",
                                deeds[failed].action)};
}

Probe try_sessions(std::span<const Probe> layers) {
  const MadeUpProject project;
  const MadeUpProject::Outcome first =
      project.run({.text = R"(: >"${TMPDIR:-/tmp}/note")", .is_in_session = true});
  const MadeUpProject::Outcome second =
      project.run({.text = R"(test -e "${TMPDIR:-/tmp}/note")", .is_in_session = true});
  if (first.exit_code != 0 || second.exit_code != 0)
    return {.detail =
                "a command did not find what an earlier one had left in its temporary folder"};
  if (first.not_shared.empty())
    return {.works = true, .detail = "two commands joined one sandbox, and shared its /tmp"};
  // No Mac can share more.
  if (exec::native_platform() == plan::Platform::macos)
    return {.works = true, .detail = first.not_shared};
  return {.detail = "commands share only a temporary folder, so none reaches another's server",
          .remedy = remedy_among(
              layers, "bubblewrap,fresh /proc,namespaces",
              "use Linux 5.12 or later, with a /proc/sys that is not mounted read-only")};
}

Probe try_supervising(std::span<const Probe> layers) {
  const exec::Supervision found = exec::probed_supervision({});
  if (!found.sees_starts)
    return {
        .detail =
            "programs cannot be judged as they start, so `children = True` holds only at launch, "
            "and doubt asks",
        .remedy = remedy_among(layers, "seccomp",
                               "use Linux 5.7 or later, with kernel.yama.ptrace_scope below 2, "
                               "outside any sandbox or container that intercepts system calls")};
  const MadeUpProject::Outcome outcome = MadeUpProject().run(
      {.policy = R"(prefix_rule(["sleep", "0.01"], "forbidden", children = True))",
       .text = "/bin/sleep 0 && ! /bin/sleep 0.01",
       .has_its_starts_judged = true});
  if (outcome.exit_code != 0) return {.detail = "a program was judged wrongly as it started"};
  return {.works = true,
          .detail = format_text(
              "a forbidden program was refused as it started{}",
              found.marks_sockets
                  ? ""
                  : "; a grant of hosts cannot follow one command of a script, so mixing asks")};
}

Probe try_limits(std::span<const Probe>) {
  const MadeUpProject::Outcome outcome =
      MadeUpProject().run({.policy = R"(limits(processes = 4, memory = "512M"))",
                           .text = "for each in 1 2 3 4 5 6; do /bin/sleep 5 & done; wait"});
  if (!outcome.met_a_limit) return {.detail = "a command went past its limit on processes"};
  if (std::ranges::count(outcome.fidelity, plan::Fidelity::sampled,
                         &plan::RuleFidelity::fidelity) == 0)
    return {.works = true, .detail = "a cgroup stopped a command at its limit"};
  return {.works = true,
          .detail = "a command was ended past its limit; with no cgroup, limits are sampled",
          .remedy =
              "for exact limits outside a container, work in a shell from `systemd-run --user "
              "--scope bash`"};
}

// An ended session is an orphan, and so is the supervisor of what a command left running.
void mention_zombies(Probe& sessions) {
  sessions.detail += "; an orphan was not reaped at once, so ended sessions may stay as zombies";
  sessions.remedy += sessions.remedy.empty() ? "" : "; ";
  sessions.remedy += "if zombies pile up, start the container with --init";
}

}  // namespace

std::vector<Probe> self_test() {
  const bool reaps = exec::orphans_are_cleared_away();
  std::vector<Probe> probes = exec::probe(find_context({}).home);
  const auto add = [&](std::string layer, Probe (*attempt)(std::span<const Probe>)) {
    Probe probe;
    try {
      probe = attempt(probes);
    } catch (const Error& error) {
      probe = {.detail = error.what(), .remedy = remedy_among(probes, "bubblewrap,seatbelt")};
    }
    if (!probe.works && probe.remedy.empty())
      probe.remedy =
          "do not rely on this part here; no cause is known, so report it with this output";
    probe.layer = std::move(layer);
    probes.push_back(std::move(probe));
  };
  add("sessions", try_sessions);
  if (!reaps) mention_zombies(probes.back());
  if (exec::native_platform() == plan::Platform::gnu_linux) {
    add("supervising", try_supervising);
    add("limits", try_limits);
  }
  add("sandbox", try_sandbox);
  return probes;
}

}  // namespace vaultc::engine
