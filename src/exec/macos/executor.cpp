// In portable POSIX, so that it also builds on Linux and is tested there against a stand-in.

#include "exec/common/executor.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "backends/seatbelt/seatbelt.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/network.hpp"
#include "exec/common/preparation.hpp"
#include "exec/common/signals.hpp"
#include "exec/common/watcher.hpp"
#include "gateway/sockets.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::exec {
namespace {

// Apple's tools, zsh and Java take no notice of TMPDIR, nor Java of the proxy variables.
std::vector<std::string> macos_environment(const plan::Plan& plan,
                                           std::optional<std::uint16_t> port) {
  std::vector<std::string> entries = command_environment(plan, port);
  const auto take = [&](const std::string& name) {
    const auto found = std::ranges::find_if(
        entries, [&](const std::string& entry) { return entry.starts_with(name + "="); });
    if (found == entries.end()) return std::string();
    std::string value = found->substr(name.size() + 1);
    entries.erase(found);
    return value;
  };
  for (const std::string name : {"xcrun_db", "CLANG_MODULE_CACHE_PATH", "TMPPREFIX"}) {
    take(name);
    entries.push_back(name + "=" + child_path(plan.temporary_folder, name));
  }
  std::string java = take("JAVA_TOOL_OPTIONS") + " -Djava.io.tmpdir=" + plan.temporary_folder;
  if (port)
    java += format_text(
        " -Djava.net.preferIPv4Stack=true -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={0} "
        "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={0}",
        *port);
  entries.push_back("JAVA_TOOL_OPTIONS=" + std::string(trim(java)));
  return entries;
}

// macOS cannot tell who sent a signal to `sigwait`, so those that a terminal sends are passed on
// only when the command cannot have had them from it.
bool came_from_terminal(int signal) {
  const bool is_typed =
      signal == SIGINT || signal == SIGQUIT || signal == SIGTSTP || signal == SIGWINCH;
  return is_typed &&
         (tcgetpgrp(STDIN_FILENO) == getpgrp() || tcgetpgrp(STDERR_FILENO) == getpgrp());
}

// macOS has no `sigtimedwait`, so the watcher has a thread.
class Patrol {
 public:
  explicit Patrol(Watcher& watcher)
      : thread_([&watcher, ended = ended_.get_future()] {
          while (ended.wait_for(Watcher::interval) == std::future_status::timeout)
            watcher.check_names();
        }) {}
  ~Patrol() {
    ended_.set_value();
    thread_.join();
  }

 private:
  std::promise<void> ended_;
  std::thread thread_;
};

int attend(pid_t child, const HeldSignals& signals, Watcher& watcher) {
  const Patrol patrol(watcher);
  while (true) {
    int signal = 0;
    int status = 0;
    if (sigwait(&signals.held(), &signal) == 0 && is_for_command(signal) &&
        !came_from_terminal(signal))
      kill(child, signal);
    if (waitpid(child, &status, WNOHANG | WUNTRACED) != child) continue;
    if (!WIFSTOPPED(status)) return status;
    if (signals.stop_like_command(WSTOPSIG(status))) kill(child, SIGCONT);
  }
}

}  // namespace

plan::Platform native_platform() { return plan::Platform::macos; }

int launch(const LaunchOptions& options) {
  if (!options.without.empty() || options.landlock_abi)
    throw Error("usage", "--without and --landlock-abi are for Linux");
  if (::access(SANDBOX_EXEC, X_OK) != 0) throw_system_error("run " SANDBOX_EXEC);
  const PrivateFolder temporary;
  const PrivateFolder out_of_reach;
  const plan::Plan plan = options.make_plan(temporary.path());
  prepare(plan, platform_fidelity(plan, {seatbelt::fidelity(plan, true)}), options);

  // The command shares the host's loopback, so a published port needs no relay.
  std::optional<Network> network;
  std::optional<std::uint16_t> port;
  if (!plan.hosts.is_closed()) {
    Descriptor& listener = network.emplace(plan, options, std::nullopt).config().doors.proxy;
    if (!(listener = gateway::listen_on(gateway::loopback_v4, 0)))
      throw_system_error("start the gateway");
    port = gateway::SocketAddress::local_to(listener.get()).port();
  }
  const std::string profile = child_path(out_of_reach.path(), "profile.sb");
  host::replace_file(profile, seatbelt::compile(plan, port.value_or(0)), 0600);
  std::vector<std::string> words = {SANDBOX_EXEC, "-f", profile, "--"};
  words.insert(words.end(), plan.command.begin(), plan.command.end());

  Watcher watcher(plan, options);
  const HeldSignals signals;
  std::signal(SIGCHLD, [](int) {});  // or macOS discards it before `sigwait` sees it
  const pid_t child = fork();
  if (child < 0) throw_system_error("start the sandbox");
  if (child == 0) {
    finish_child([&] {
      seal_descriptors();
      sigprocmask(SIG_SETMASK, &signals.original(), nullptr);
      execute(words, macos_environment(plan, port));
    });
  }
  if (network) network->start();
  const int status = attend(child, signals, watcher);
  network.reset();
  watcher.check_everything();
  return status;
}

std::vector<Probe> probe() {
  const bool is_there = ::access(SANDBOX_EXEC, X_OK) == 0;
  const bool works = is_there && host::capture(std::vector<std::string>{
                                                   SANDBOX_EXEC, "-p", "(version 1)(allow default)",
                                                   "/usr/bin/true"})
                                         .status == 0;
  return {{"seatbelt", works, SANDBOX_EXEC,
           works ? "" : "run vaultc outside any other sandbox: Seatbelt does not nest"}};
}

void serve_if_helper(std::span<char*>) {}

}  // namespace vaultc::exec
