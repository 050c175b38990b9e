#include "engine/init/starter_policy.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/path_kinds.hpp"
#include "engine/advice/registries.hpp"
#include "engine/init/needed_tools.hpp"
#include "host/files.hpp"
#include "host/git_index.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

struct Toolchain {
  std::string_view module;
  std::string_view signs;     // files that show it is used
  std::string_view question;  // a command that prints its registry's URL
  std::string_view settings;  // or the file in the home folder that holds it
  std::string_view everyday;  // a pattern
};

constexpr Toolchain toolchains[] = {
    {"node", "package.json", "npm config get registry", "", R"([["npm", "pnpm", "yarn"], "test"])"},
    {"python", "pyproject.toml requirements.txt setup.py",
     "python3 -I -m pip config get global.index-url", "", R"(["pytest"])"},
    {"rust", "Cargo.toml", "", ".cargo/config.toml",
     R"(["cargo", ["build", "check", "test", "clippy", "fmt"]])"},
    {"go", "go.mod", "env GOTOOLCHAIN=local go env GOPROXY", "",
     R"(["go", ["build", "test", "vet", "fmt"]])"},
    {"jvm", "pom.xml build.gradle build.gradle.kts", "", ".m2/settings.xml",
     R"([["mvn", "gradle"], "test"])"},
    {"cpp", "CMakeLists.txt meson.build", "", "", R"([["cmake", "ninja", "ctest"]])"}};

// The project is not trusted yet, so none of its programs is run.
std::string ask_tool(const Toolchain& toolchain, const compile::ProjectContext& context) {
  if (!toolchain.settings.empty())
    return host::read_file_if_present(child_path(context.home, toolchain.settings)).value_or("");
  const std::vector<std::string_view> words = split_words(toolchain.question);
  if (words.empty()) return {};
  const auto is_in_project = [&](const std::string& path) {
    return is_within(path, context.workspace);
  };
  std::vector<std::string> command(words.begin(), words.end());
  std::string& name = command[words[0] == "env" ? 2 : 0];
  const std::optional<std::string> program =
      host::find_program(name, context.variable("PATH").value_or(""), is_in_project);
  if (!program) return {};
  name = *program;
  if (words[0] == "env") command[0] = "/usr/bin/env";
  const host::Captured answer = host::capture(command);
  return answer.status == 0 ? answer.output : "";
}

// Hiding a file that is in the history keeps no secret, and Git could not check it out.
std::vector<std::string> tracked_env_files(const compile::ProjectContext& context) {
  const std::optional<host::GitLayout> layout = host::git_layout(*context.disk, context.workspace);
  if (!layout) return {};
  std::vector<std::string> found;
  for (const std::string& name : host::tracked_files(*context.disk, *layout)) {
    const std::string path = child_path(context.workspace, name);
    // What a link leads to is not in the history.
    if (base_name(path) != ".env" || context.disk->status(path).kind == FileKind::link) continue;
    if (found.empty() || found.back() != name) found.push_back(name);
  }
  return found;
}

std::string rule_on_env_files(const std::vector<std::string>& tracked) {
  if (tracked.empty())
    return R"(path_rule("**/.env", decision = "forbidden", justification = "This holds secrets."))";
  std::string exceptions;
  for (const std::string& path : tracked)
    exceptions += format_text("        {},\n", starlark_quote(literal_pattern(path)));
  return format_text(R"(path_rule(
    "**/.env",
    decision = "forbidden",
    justification = "This holds secrets.",
    # Git tracks these, so they are in the history anyway.
    unless = [
{}    ],
))",
                     exceptions);
}

struct Posture {
  std::string_view name;
  std::string_view summary;
  std::string_view on_forced_push;
};

constexpr Posture postures[] = {
    {"permissive", "Any command runs, in the sandbox; destructive ones ask first.", "prompt"},
    {"autonomous", "Any command runs, in the sandbox; a checkpoint comes before a destructive one.",
     "prompt"},
    {"cautious", "Read-only commands run; the rest ask first.", "prompt"},
    {"paranoid", "Destructive commands are refused, and little but the project can be read.",
     "forbidden"}};

const Posture& posture_named(std::string_view name) {
  const Posture* found = std::ranges::find(postures, name, &Posture::name);
  if (found == std::end(postures))
    throw Error(ErrorCode::usage, format_text("there is no posture `{}`", shorten(name)));
  return *found;
}

std::string posture_load(const Posture& posture) {
  return format_text("load(\"@std//postures.star\", \"{}\")\n", posture.name);
}

std::string posture_call(const Posture& posture, bool has_mounts) {
  if (has_mounts || posture.name != "paranoid")
    return format_text("# {}\n{}()\n", posture.summary, posture.name);
  return format_text(R"(# {}
# WEAKER: without bubblewrap, files that run later (skills, editor tasks, .envrc) stay writable.
paranoid(protect_later_files = False)
)",
                     posture.summary);
}

std::string hiding_of_env_files(const std::vector<std::string>& tracked, bool has_mounts) {
  std::string rule = rule_on_env_files(tracked);
  if (has_mounts) return rule;
  return "# WEAKER: without bubblewrap, no file inside the project can be hidden, so commands can "
         "read\n"
         "# .env files. Turn this on where `vaultc doctor` says that bubblewrap works:\n# " +
         replace_all(rule, "\n", "\n# ");
}

}  // namespace

std::string users_starter_policy(const StarterWishes& wishes) {
  const Posture& posture = posture_named(wishes.posture);
  return format_text(
      R"(# Your own rules, for every project. A project's rules join them, and the strictest wins.
{}
{}
{}
)",
      posture_load(posture), posture_call(posture, wishes.has_mounts),
      hiding_of_env_files({}, wishes.has_mounts));
}

std::string starter_policy(const compile::ProjectContext& context, const StarterWishes& wishes) {
  const Posture& posture = posture_named(wishes.posture);
  std::string loads = posture_load(posture);
  std::string rules;
  for (const Toolchain& toolchain : toolchains) {
    const auto is_there = [&](std::string_view name) {
      return context.disk->status(child_path(context.workspace, name)).kind != FileKind::missing;
    };
    if (std::ranges::none_of(split_words(toolchain.signs), is_there)) continue;
    const std::vector<std::string> registries =
        registries_in(ask_tool(toolchain, context), !toolchain.settings.empty());
    loads += format_text("load(\"@std//{0}.star\", \"{0}\")\n", toolchain.module);
    rules += format_text(
        "\n# {}\n{}(registries = {})\nprefix_rule({})\n",
        registries.empty()
            ? "Its caches. List its registries here, or be asked at the first connection."
            : "Its caches, and the registry that it is set up for.",
        toolchain.module, starlark_list(registries), toolchain.everyday);
  }
  const std::vector<std::string> tracked = tracked_env_files(context);
  std::string hidden = wishes.has_mounts ? ".env" : "~/.ssh";
  while (contains(tracked, hidden)) hidden.insert(0, "local/");
  return format_text(R"(# Which commands run, ask first or are refused, and what they may touch.
# After a change: vaultc test && vaultc trust
{}
{}{}{}
{}

# With `children`, a restriction also holds inside a script or a build.
prefix_rule(
    ["git", "push", "--mirror"],
    "forbidden",
    justification = "This overwrites every branch of the remote.",
    children = True,
)

def test_policy():
    assert_script("git status && ls", "allow")
    assert_command("git push --force", "{}")
    assert_child("git push --mirror", "forbidden")
    assert_path({}, "read", "forbidden")
)",
                     loads, posture_call(posture, wishes.has_mounts), rules,
                     rules_for_needed_tools(context),
                     hiding_of_env_files(tracked, wishes.has_mounts), posture.on_forced_push,
                     starlark_quote(hidden));
}

}  // namespace vaultc::engine
