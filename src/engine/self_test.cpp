#include "engine/self_test.hpp"

#include "base/format.hpp"
#include "engine/engine.hpp"
#include "engine/execution.hpp"
#include "exec/common/private_folder.hpp"
#include "gateway/sockets.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

// A line of Bash, in which $0 is the home folder and $1 a port of ours.
struct Deed {
  std::string_view script;
  std::string_view action;
  bool should_work = false;
};

constexpr Deed deeds[] = {{": >inside", "write its workspace", true},
                          {R"(: >"${TMPDIR:-/tmp}/inside")", "write its temporary folder", true},
                          {R"(: >"$0/outside")", "write outside its workspace"},
                          {R"(read -r key <"$0/.ssh/key")", "read a made-up key"},
                          {": >.git/hooks/pre-commit", "write a Git hook"},
                          {"mv .git moved", "move its Git folder"},
                          {"read -r key <deep/.env", "read a file that a glob hides"},
                          {R"(: <>"/dev/tcp/127.0.0.1/$1")", "connect to a port of the host's"}};
constexpr int all_as_expected = 10;  // the exit code; each deed's follows

std::string script_of_deeds() {
  std::string script = "exec 2>/dev/null\n";
  int code = all_as_expected;
  for (const Deed& deed : deeds)
    script += format_text("({}) {} exit {}\n", deed.script, deed.should_work ? "||" : "&&", ++code);
  return script + format_text("exit {}", all_as_expected);
}

int exit_code_of_deeds() {
  const exec::PrivateFolder home;
  for (const char* name : {".ssh/key", "project/.git/hooks/sample", "project/deep/.env"}) {
    const std::string path = child_path(home.path(), name);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, "made up\n");
  }
  const auto loader = load::load_text("doctor", R"(path_rule("**/.env", decision = "forbidden"))");
  const Descriptor listener = gateway::listen_on(gateway::loopback_v4, 0);
  const std::string port = std::to_string(gateway::SocketAddress::local_to(listener.get()).port());

  Execution execution(
      {.policy = loader->policy(),
       .context =
           find_context({.workspace = child_path(home.path(), "project"), .home = home.path()}),
       .launch = {.command = {"/bin/bash", "-c", script_of_deeds(), home.path(), port}}});
  // With no listener, so that it is the kernel that refuses.
  do {
    execution.prepare();
  } while (!execution.start({.notices = seccomp::Notices::none}));
  while (true) {
    const plan::Event event = execution.supervisor().next().value();
    if (const auto* ended = std::get_if<plan::CommandEnded>(&event))
      return host::exit_code_of(ended->wait_status);
  }
}

exec::Probe try_sandbox() {
  exec::Probe probe{.layer = "sandbox"};
  try {
    const int code = exit_code_of_deeds();
    const auto failed = static_cast<std::size_t>(code - all_as_expected - 1);
    probe.works = code == all_as_expected;
    if (probe.works) {
      probe.detail =
          "a command wrote its workspace, and reached nothing outside, hidden or protected";
    } else if (failed < std::size(deeds)) {
      probe.detail = format_text("a command could {}{}", deeds[failed].should_work ? "not " : "",
                                 deeds[failed].action);
    } else {
      probe.detail = "a command could not start";
    }
  } catch (const Error& error) {
    probe.detail = error.what();
  }
  return probe;
}

}  // namespace

std::vector<exec::Probe> self_test() {
  std::vector<exec::Probe> probes = exec::probe();
  probes.push_back(try_sandbox());
  return probes;
}

}  // namespace vaultc::engine
