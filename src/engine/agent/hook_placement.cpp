#include "engine/agent/hook_placement.hpp"

#include "agents/registration.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/hooks/agent_trust.hpp"
#include "engine/hooks/hook_switches.hpp"
#include "host/files.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

constexpr std::pair<Agent, std::string_view> flags_without_hooks[] = {
    {Agent::claude, "--bare --safe-mode"},
    {Agent::codex, "--ignore-user-config --ignore-rules --remote --cloud"},
    {Agent::opencode, "--pure --attach"}};

[[noreturn]] void refuse_to_run_without_hook(std::string_view cause) {
  throw Error(ErrorCode::bad_settings,
              format_text("{}, so vaultc could not judge the agent's commands", cause),
              "take that out");
}

class HookPlacer {
 public:
  HookPlacer(Agent agent, std::vector<std::string> arguments, std::string own_folder,
             const Engine& engine)
      : agent_(agent),
        given_(std::move(arguments)),
        own_folder_(std::move(own_folder)),
        environment_(engine.options().environment),
        here_(agent, engine.options(), engine.context().working_folder, engine.context().home),
        settings_(agent, engine.options(), engine.context().workspace, engine.context().home) {}

  HookPlacement run() && {
    refuse_switches();
    switch (agent_) {
      case Agent::claude: place_for_claude(); break;
      case Agent::codex: place_for_codex(); break;
      case Agent::gemini: place_for_gemini(); break;
      case Agent::opencode: place_for_opencode(); break;
      case Agent::copilot: place_for_copilot(); break;
      case Agent::cursor: refuse_to_run_without_hook("Cursor cannot rewrite a command");
    }
    std::ranges::move(given_, std::back_inserter(placement_.arguments));
    return std::move(placement_);
  }

 private:
  using Words = std::vector<std::string>;

  // The first of the given options that is one of `names`; the end if there is none.
  Words::iterator find_option(std::string_view names) {
    const auto end = std::ranges::find(given_, "--");
    const auto found = std::find_if(given_.begin(), end, [&](std::string_view word) {
      return word.starts_with('-') && is_listed(names, word.substr(0, word.find('=')));
    });
    return found == end ? given_.end() : found;
  }

  bool has_option(std::string_view names) { return find_option(names) != given_.end(); }

  std::optional<std::string> take_value_of(std::string_view name) {
    const auto option = find_option(name);
    if (option == given_.end()) return std::nullopt;
    const bool is_attached = *option != name;
    if (!is_attached && option + 1 == given_.end())
      throw Error(ErrorCode::usage, format_text("`{}` needs a value", name));
    std::string value = is_attached ? option->substr(name.size() + 1) : option[1];
    given_.erase(option, option + (is_attached ? 1 : 2));
    return value;
  }

  void add_arguments(std::initializer_list<std::string> words) {
    placement_.arguments.insert(placement_.arguments.end(), words);
  }

  void refuse_switches() {
    for (const auto& [agent, flags] : flags_without_hooks) {
      if (agent == agent_ && has_option(flags))
        refuse_to_run_without_hook(*find_option(flags) + " leaves hooks out");
    }
    if (const std::string off = hooks_turned_off_from_outside(settings_); !off.empty())
      refuse_to_run_without_hook(off);
  }

  void refuse_if_turned_off() const {
    for (const std::string& off :
         {hooks_turned_off(settings_, Scope::user), hooks_turned_off(settings_, Scope::project),
          hooks_turned_off(here_, Scope::project)}) {
      if (!off.empty()) refuse_to_run_without_hook(off);
    }
  }

  std::string users_hook_file() const {
    return settings_.path(Scope::user, layout_of(agent_).hook_file);
  }

  // The agent's hook file, made from this content.
  std::string with_hook(const std::string& content) const {
    const std::string_view wanted = agents::layout_of(agent_).hook_file;
    const agents::SettingsFolder folder{
        .path = settings_.folder(Scope::user),
        .read = [&](const std::string& name) { return name == wanted ? content : ""; },
        .can_start = [&](const std::string& name) { return name == registration_.program; }};
    for (agents::SettingsFile& file : agents::hook_files(agent_, registration_, folder)) {
      if (file.name == wanted) return std::move(file.content);
    }
    return content;
  }

  std::string write_own_file(std::string_view name, std::string_view content) const {
    std::string path = child_path(own_folder_, name);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, content);
    return path;
  }

  static void make_if_missing(const std::string& file) {
    if (host::locate(file).kind != FileKind::missing) return;
    host::make_folders(std::string(parent_path(file)), 0700);
    host::replace_file(file, "{}\n", 0600);
  }

  // A mount needs a file to stand on.
  void show_instead(const std::string& file, std::string content) {
    make_if_missing(file);
    placement_.shown_files.push_back(
        {.path = host::locate(file).path, .content = std::move(content)});
  }

  // These settings outrank the user's and the project's, and only one set can be given.
  void place_for_claude() {
    Json settings = Json::object();
    while (const std::optional<std::string> given = take_value_of("--settings"))
      settings = trim(*given).starts_with('{')
                     ? parse_json(*given, "--settings")
                     : agents::parse_settings(host::read_file(*given), *given);
    settings.merge_patch({{"disableAllHooks", false}, {"sandbox", {{"enabled", false}}}});
    add_arguments({"--settings", write_own_file("settings.json", with_hook(dump_json(settings)))});
    // Granted while missing, it would be made a folder.
    make_if_missing(child_path(settings_.home(), ".claude.json"));
  }

  // Its `-c` will not do: one that follows a subcommand drops all those before.
  void place_for_codex() {
    for (auto word = given_.begin(); word != given_.end(); ++word) {
      const std::string_view before = word == given_.begin() ? std::string_view() : word[-1];
      std::string setting = before == "--disable" ? "--disable=" + *word : *word;
      if (before == "-c" || before == "--config" || setting.starts_with("--config="))
        std::erase(setting, ' ');
      if (is_listed("--disable=hooks --disable=codex_hooks", setting) ||
          (!contains(setting, ' ') && has_text(setting, "hooks=false")))
        refuse_to_run_without_hook(setting + " leaves hooks out");
    }
    refuse_if_turned_off();
    show_instead(users_hook_file(), with_hook(settings_.read(Scope::user, "hooks.json")));
    write_codex_rules();

    // A server that it shares would run the commands outside, or serve a Codex outside from here.
    if (!has_option("--no-daemon")) add_arguments({"--no-daemon"});
    if (!has_option("-s --sandbox --yolo --dangerously-bypass-approvals-and-sandbox"))
      add_arguments({"--sandbox", "danger-full-access"});
    if (has_option("--dangerously-bypass-hook-trust")) return;
    add_arguments({"--dangerously-bypass-hook-trust"});
    for (const Scope scope : {Scope::user, Scope::project}) {
      const Json hooks = settings_.parse(scope, "hooks.json").flatten();
      const auto is_anothers = [](const auto& entry) {
        return entry.key().ends_with("/command") &&
               !has_text(dump_json(entry.value()), " hook codex");
      };
      const auto entries = hooks.items();
      if (std::any_of(entries.begin(), entries.end(), is_anothers))
        placement_.remarks.push_back(format_text(
            "Codex will run the hooks in {}, confined, whether or not you have trusted them",
            settings_.path(scope, "hooks.json")));
    }
  }

  // Only a rule makes Codex ask, and it reads rules only from this folder. They do nothing without
  // a ticket, so they can stay.
  void write_codex_rules() const {
    const std::string rules = settings_.path(Scope::user, agents::codex_rules_file);
    for (const agents::SettingsFile& file :
         agents::hook_files(agent_, registration_, settings_.as_folder(Scope::user))) {
      if (file.name != agents::codex_rules_file) continue;
      host::make_folders(std::string(parent_path(rules)));
      host::replace_file(rules, file.content);
    }
  }

  // Its system settings would outrank the project's, but count only if root owns them.
  void place_for_gemini() {
    if (environment_.value("GEMINI_RESTRICTED_MODE") == "true")
      refuse_to_run_without_hook("the variable GEMINI_RESTRICTED_MODE leaves hooks out");
    if (!has_option("--skip-trust") && distrust_of(here_, Scope::user, {}))
      throw Error(ErrorCode::bad_settings,
                  "Gemini CLI does not trust this folder, and would run no hook in it",
                  "give it --skip-trust, or trust the folder in a plain `gemini` first");
    refuse_if_turned_off();
    show_instead(users_hook_file(),
                 with_hook(dump_json(settings_.parse(Scope::user, "settings.json"))));
    placement_.variables.emplace_back("GEMINI_SANDBOX", "false");
  }

  void place_for_opencode() {
    constexpr const char* variable = "OPENCODE_CONFIG_CONTENT";
    Json settings = agents::parse_settings(environment_.value(variable).value_or(""), variable);
    settings["plugin"].push_back(write_own_file("vaultc.js", with_hook("")));
    placement_.variables.emplace_back(variable, dump_json(settings));
  }

  void place_for_copilot() {
    refuse_if_turned_off();
    write_own_file("plugin/hooks.json", with_hook(""));
    write_own_file("plugin/plugin.json", dump_json({{"name", "vaultc"}, {"hooks", "hooks.json"}}));
    add_arguments({"--plugin-dir", child_path(own_folder_, "plugin")});
  }

  Agent agent_;
  Words given_;
  std::string own_folder_;
  const host::Environment& environment_;
  AgentSettings here_;      // with the folder that the agent starts in for its project
  AgentSettings settings_;  // with the workspace
  agents::Registration registration_{.program = host::own_program()};
  HookPlacement placement_;
};

}  // namespace

HookPlacement place_hook(Agent agent, std::vector<std::string> arguments,
                         const std::string& own_folder, const Engine& engine) {
  return HookPlacer(agent, std::move(arguments), own_folder, engine).run();
}

}  // namespace vaultc::engine
