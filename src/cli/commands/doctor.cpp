#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "engine/engine.hpp"
#include "exec/common/preparation.hpp"
#include "gateway/sockets.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

// A line of Bash, in which $0 is the home folder and $1 a port of ours.
struct Attempt {
  std::string_view script;
  std::string_view action;
  bool should_work = false;
};

constexpr Attempt attempts[] = {
    {": >inside", "write its workspace", true},
    {R"(: >"${TMPDIR:-/tmp}/inside")", "write its temporary folder", true},
    {R"(: >"$0/outside")", "write outside its workspace"},
    {R"(read -r key <"$0/.ssh/key")", "read a made-up key"},
    {": >.git/hooks/pre-commit", "write a Git hook"},
    {"mv .git moved", "move its Git folder"},
    {"read -r key <deep/.env", "read a file that a glob hides"},
    {R"(: <>"/dev/tcp/127.0.0.1/$1")", "connect to a port of the host's"}};
constexpr int all_as_expected = 10;  // the exit code; each attempt's follows

// A whole launch, with a made-up home and workspace.
exec::Probe try_sandbox() {
  const exec::PrivateFolder home;
  for (const char* name : {".ssh/key", "project/.git/hooks/sample", "project/deep/.env"}) {
    const std::string path = child_path(home.path(), name);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, "made up\n");
  }
  compile::Site site =
      engine::find_site({.workspace = child_path(home.path(), "project"), .home = home.path()});
  const auto loader = load::load_text("doctor", R"(path_rule("**/.env", decision = "forbidden"))");
  const Descriptor listener = gateway::listen_on(gateway::loopback_v4, 0);
  const std::string port = std::to_string(gateway::SocketAddress::local_to(listener.get()).port());

  std::string script = "exec 2>/dev/null\n";
  int code = all_as_expected;
  for (const Attempt& attempt : attempts)
    script +=
        format_text("({}) {} exit {}\n", attempt.script, attempt.should_work ? "||" : "&&", ++code);
  script += format_text("exit {}", all_as_expected);
  try {
    code = host::exit_code_of(exec::launch({.make_plan = [&](const std::string& temporary) {
      site.temporary_folder = temporary;
      return compile::compile(loader->policy(), load::base_profile(), site,
                              {.command = {"/bin/bash", "-c", script, home.path(), port}});
    }}));
  } catch (const Error& error) {
    return {"sandbox", false, error.what()};
  }
  if (code == all_as_expected)
    return {"sandbox", true,
            "a command wrote its workspace, and reached nothing outside, hidden or protected"};
  const auto index = static_cast<std::size_t>(code - all_as_expected - 1);
  if (index >= std::size(attempts)) return {"sandbox", false, "a command could not start"};
  return {"sandbox", false,
          format_text("a command could {}{}", attempts[index].should_work ? "not " : "",
                      attempts[index].action)};
}

int diagnose(const Arguments& arguments) {
  if (!arguments.operands.empty()) throw_usage("`doctor` takes no operand");
  std::vector<exec::Probe> probes = exec::probe();
  probes.push_back(try_sandbox());
  Json layers = Json::array();
  std::string text;
  for (const exec::Probe& probe : probes) {
    layers.push_back({{"layer", probe.layer},
                      {"works", probe.works},
                      {"detail", probe.detail},
                      {"remedy", probe.remedy}});
    text += format_text("{:<7}{:<13}{}\n", probe.works ? "ok" : "FAILS", probe.layer,
                        printable(probe.detail));
    if (!probe.remedy.empty()) text += format_text("{:<20}fix: {}\n", "", probe.remedy);
  }
  print(arguments.wants_json() ? dump_json({{"layers", layers}}) + "\n" : text);
  return std::ranges::all_of(probes, &exec::Probe::works) ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {
      .name = "doctor",
      .summary = "try each layer of the sandbox on this machine",
      .usage = "",
      .details =
          "Gives a remedy for each layer that does not work. Exits with 0 if all do, else with 1.",
      .options = {format_option},
      .example = "vaultc doctor",
      .run = diagnose};
}

}  // namespace vaultc::cli
