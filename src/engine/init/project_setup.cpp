#include "engine/init/project_setup.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/hooks/carried_rules.hpp"
#include "engine/hooks/hook_switches.hpp"
#include "engine/init/starter_policy.hpp"
#include "engine/workspace.hpp"
#include "exec/common/executor.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "load/organisation.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

recipe::Abilities abilities_here(const compile::ProjectContext& context) {
  if (context.platform != plan::Platform::gnu_linux) return {};
  return exec::probed_abilities(exec::hoped_for_abilities({}), {});
}

class Planner {
 public:
  Planner(const Options& options, const SetupWishes& wishes)
      : options_(options), wishes_(wishes), context_(find_context(options)) {}

  ProjectSetup plan() && {
    if (!is_for_user() && !context_.workspace_is_writable)
      throw Error(ErrorCode::usage, "this folder is not a project",
                  "change to one, or give --workspace or --user");
    std::vector<AgentSettings> named;
    for (const Agent agent : agents::every_agent) {
      if (contains(wishes_.agents, agent))
        named.emplace_back(agent, options_, context_.workspace, context_.home);
    }
    add_policy(named);
    say_what_the_machine_lacks();
    for (const AgentSettings& settings : named) {
      add_hook(settings);
      if (confines(settings)) carry_rules_over(settings);
    }
    return std::move(setup_);
  }

 private:
  bool is_for_user() const { return wishes_.scope == Scope::user; }

  void add_file(const std::string& path, std::string content) {
    std::string name = path;
    if (!is_for_user()) {
      name = path.substr(context_.workspace.size() + 1);
    } else if (is_within(path, context_.home)) {
      name = "~" + path.substr(context_.home.size());
    }
    setup_.files.push_back({.path = path, .name = std::move(name), .content = std::move(content)});
  }

  // A hook that the user registered without `--sandbox` stays so.
  bool confines(const AgentSettings& settings) const {
    const std::string_view file = layout_of(settings.agent()).hook_file;
    const auto hook =
        agents::registered_hook(settings.agent(), registration_, settings.read(wishes_.scope, file),
                                settings.path(wishes_.scope, file));
    return hook ? hook->confines : settings.agent() != Agent::cursor;
  }

  // What vaultc has saved there by itself is no policy of the user's.
  bool user_has_policy() const {
    bool found = false;
    host::real_disk().list(users_folder(), [&](const host::FolderEntry& entry) {
      const bool is_policy = entry.name.ends_with(".star") || entry.name.ends_with(".rules");
      found |=
          is_policy && entry.name != "always.star" && !entry.name.ends_with("-restrictions.star");
    });
    return found;
  }

  std::string users_folder() const { return load::user_policy_folder(context_.home); }

  void add_policy(const std::vector<AgentSettings>& named) {
    setup_.has_policy =
        is_for_user() ? user_has_policy() : !load::project_policy_files(context_.workspace).empty();
    if (setup_.has_policy) {
      if (wishes_.posture)
        setup_.remarks.emplace_back("--posture is for a new policy, so it was not used.");
      return;
    }
    const bool all_are_confined =
        !named.empty() &&
        std::ranges::all_of(named, [&](const auto& each) { return confines(each); });
    const std::string posture =
        wishes_.posture.value_or(all_are_confined ? "permissive" : "cautious");
    const StarterWishes starter{.posture = posture, .has_mounts = abilities_.mounts};
    if (is_for_user()) {
      add_file(child_path(users_folder(), "rules.star"), users_starter_policy(starter));
    } else {
      add_file(child_path(context_.workspace, "rules.star"), starter_policy(context_, starter));
      setup_.remarks.emplace_back("Read rules.star, then accept it with `vaultc trust`.");
    }
  }

  void say_what_the_machine_lacks() {
    if (abilities_.mounts) return;
    setup_.remarks.push_back(
        abilities_.uses_landlock()
            ? "The sandbox is weaker here: " + recipe::what_is_weaker({}, abilities_) + "."
            : "WARNING: neither bubblewrap nor Landlock works here, so no confined command will "
              "run.");
    if (!setup_.has_policy)
      setup_.remarks.emplace_back(
          "So the policy does not hide .env files; its comments marked WEAKER say what it leaves "
          "out.");
    setup_.remarks.emplace_back("`vaultc doctor` says how to get the whole sandbox.");
  }

  void add_hook(const AgentSettings& settings) {
    const Agent agent = settings.agent();
    const agents::Layout& layout = layout_of(agent);
    std::vector<agents::SettingsFile> files =
        hook_files(agent, registration_, settings.as_folder(wishes_.scope));
    if (files.empty())
      setup_.remarks.push_back(
          format_text("the hook is already in {}", settings.path(wishes_.scope, layout.hook_file)));
    for (agents::SettingsFile& file : files)
      add_file(settings.path(wishes_.scope, file.name), std::move(file.content));

    if (const std::string off = hooks_turned_off(settings, wishes_.scope); !off.empty())
      setup_.remarks.push_back(off + ", so the hook will not run.");
    if (agent == Agent::codex && !files.empty())
      setup_.remarks.emplace_back(
          "Codex skips a new or changed hook until you trust it: start `codex`, and do so when it "
          "asks or with /hooks.");
    if (layout.needs_exact_folder && !is_for_user())
      setup_.remarks.push_back(format_text(
          "{} reads this hook only when it is started in this very folder; with --user it is "
          "guarded everywhere.",
          layout.title));
  }

  // The user's own rules stop matching in this project too.
  void carry_rules_over(const AgentSettings& settings) {
    const std::vector<Scope> scopes =
        is_for_user() ? std::vector{Scope::user} : std::vector{Scope::user, Scope::project};
    const agents::Imported imported = restrictions_of(settings, scopes);
    for (const agents::Omission& omission : imported.omissions)
      setup_.remarks.push_back(printable(omission.text()));
    for (const std::string& warning : imported.warnings)
      setup_.remarks.push_back("WARNING: " + printable(warning));

    if (is_for_user() && settings.agent() != Agent::copilot)
      setup_.remarks.push_back(
          format_text("If a project gives {} rules of its own on commands, run `vaultc init "
                      "--agent {}` there too, or they stop matching.",
                      layout_of(settings.agent()).title, name_of(settings.agent())));
    if (settings.agent() == Agent::copilot && context_.platform != plan::Platform::gnu_linux)
      setup_.remarks.emplace_back(
          "Copilot's --deny-tool no longer matches a shell command; write such rules in the "
          "policy.");

    const std::string path =
        child_path(is_for_user() ? users_folder() : child_path(context_.workspace, ".vault"),
                   carried_rules_name(settings.agent()));
    const host::Resolved found = host::locate(path);
    if (imported.rules.empty() && found.kind == FileKind::missing) return;
    if (!is_for_user() && !found.links.empty())
      throw file_error(path, ErrorCode::file, "this is reached through a link");
    std::string text = carried_rules_text(settings.agent(), imported);
    if (host::read_file_if_present(path) == text) return;
    add_file(path, std::move(text));
    if (!is_for_user() && setup_.has_policy)
      setup_.remarks.emplace_back("The policy has changed; accept it with `vaultc trust`.");
  }

  const Options& options_;
  const SetupWishes& wishes_;
  compile::ProjectContext context_;
  recipe::Abilities abilities_ = abilities_here(context_);
  agents::Registration registration_ = registration_for(wishes_.program);
  ProjectSetup setup_;
};

}  // namespace

// Settings are often shared, so the bare name is better where it finds this very program.
agents::Registration registration_for(const std::string& program) {
  const std::optional<std::string> found = host::find_program("vaultc", host::system_path);
  return {.program = program,
          .name = found && host::locate(*found).path == program ? "vaultc" : program};
}

ProjectSetup plan_setup(const Options& options, const SetupWishes& wishes) {
  return Planner(options, wishes).plan();
}

void write_setup(const ProjectSetup& setup) {
  for (const ProjectSetup::File& file : setup.files) {
    host::make_folders(std::string(parent_path(file.path)));
    host::replace_file(file.path, file.content);
  }
}

}  // namespace vaultc::engine
