#include "engine/hooks/guard_report.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "engine/hooks/agent_trust.hpp"
#include "engine/hooks/carried_rules.hpp"
#include "engine/hooks/hook_switches.hpp"
#include "engine/init/project_setup.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;
using State = Guarding::State;

class Inspector {
 public:
  Inspector(Agent agent, const Options& options, const compile::ProjectContext& context,
            const std::string& program)
      : layout_(layout_of(agent)),
        options_(options),
        registration_(registration_for(program)),
        at_top_(agent, options, context.workspace, context.home),
        settings_(agent, options,
                  layout_.needs_exact_folder ? context.working_folder : context.workspace,
                  context.home) {}

  // Nothing for an agent of which there is no sign.
  std::optional<Guarding> inspect() const {
    std::optional<Guarding> best;
    for (const Scope scope : {Scope::project, Scope::user}) {
      if (scope == Scope::project && settings_.folder(scope) == settings_.folder(Scope::user))
        continue;
      std::optional<Guarding> found = or_fault([&] { return inspect(scope); });
      // One hook that blocks is enough to block.
      if (found && found->state == State::blocked) return found;
      if (found && (!best || found->state > best->state)) best = std::move(found);
    }
    return best ? best : or_fault([&] { return without_hook(); });
  }

 private:
  Guarding finding(State state, std::string detail, std::string remedy = {}) const {
    return {.agent = settings_.agent(),
            .state = state,
            .detail = std::move(detail),
            .remedy = std::move(remedy)};
  }

  template <typename Look>
  std::optional<Guarding> or_fault(const Look& look) const {
    try {
      return look();
    } catch (const Error& error) {
      const Location& at = error.diagnostic().location;
      const std::string line = at.line == 0 ? "" : format_text(":{}:{}", at.line, at.column);
      return finding(State::unguarded, format_text("{}{}: {}", at.file, line, error.what()),
                     "mend that file");
    }
  }

  std::string init_line(Scope scope) const {
    return format_text("vaultc init --agent {}{}", name_of(settings_.agent()),
                       scope == Scope::user ? " --user" : "");
  }

  std::optional<agents::RegisteredHook> hook_in(const AgentSettings& settings, Scope scope) const {
    return agents::registered_hook(settings.agent(), registration_,
                                   settings.read(scope, layout_.hook_file),
                                   settings.path(scope, layout_.hook_file));
  }

  std::optional<Guarding> without_hook() const {
    if (hook_in(at_top_, Scope::project))
      return finding(State::unguarded,
                     format_text("it reads the project's hook only when it is started in {}",
                                 at_top_.project()),
                     init_line(Scope::user));
    const auto is_installed = [&](std::string_view name) {
      return settings_.can_start(std::string(name));
    };
    if (std::ranges::none_of(split_words(layout_.programs), is_installed)) return std::nullopt;
    return finding(State::unguarded, "it has no hook of vaultc's", init_line(Scope::user));
  }

  std::optional<Guarding> inspect(Scope scope) const {
    const std::optional<agents::RegisteredHook> hook = hook_in(settings_, scope);
    if (!hook) return std::nullopt;
    const std::string file = settings_.path(scope, layout_.hook_file);
    for (const Scope any : {Scope::project, Scope::user}) {
      if (std::string off = hooks_turned_off(settings_, any); !off.empty())
        return finding(State::unguarded, std::move(off), "remove that setting");
    }
    if (const std::optional<Distrust> distrust = distrust_of(settings_, scope, *hook))
      return finding(State::unguarded, distrust->detail, distrust->remedy);
    if (!hook->program.empty() && !settings_.can_start(hook->program)) {
      const bool blocks = has_text(hook->command, "exit 2") ||
                          settings_.agent() == Agent::opencode ||
                          settings_.agent() == Agent::cursor;
      return finding(blocks ? State::blocked : State::unguarded,
                     format_text("{} names `{}`, which cannot be found", file, hook->program),
                     init_line(scope));
    }
    if (!hook_files(settings_.agent(), registration_, settings_.as_folder(scope)).empty())
      return finding(State::partly,
                     format_text("{} has the hook, but not all that this vaultc needs", file),
                     init_line(scope));
    if (!hook->confines)
      return finding(State::partly,
                     format_text("by {}, which judges commands but does not confine them", file),
                     settings_.agent() == Agent::cursor ? "" : "add --sandbox to the hook");
    return with_its_policy(file);
  }

  Guarding with_its_policy(const std::string& file) const {
    std::optional<Engine> engine;
    try {
      engine.emplace(options_);
    } catch (const Error& error) {
      return finding(State::blocked, format_text("the policy does not load: {}", error.what()),
                     "vaultc lint");
    }
    const agents::Imported own =
        restrictions_of(settings_, std::array{Scope::user, Scope::project});
    const auto loaded = load::load_text("imported", join(own.rules, "\n"));
    for (const policy::CommandRule& rule : loaded->policy().commands) {
      const auto covers = [&](const policy::CommandRule& ours) {
        return ours.decision >= rule.decision && ours.pattern.exact <= rule.pattern.exact &&
               ours.pattern.text() == rule.pattern.text();
      };
      if (std::ranges::none_of(engine->policy().commands, covers))
        return finding(State::partly, format_text("its own {} no longer matches", summary(rule)),
                       init_line(Scope::project));
    }
    for (const policy::PathRule& rule : loaded->policy().paths) {
      const auto covers = [&](const policy::PathRule& ours) {
        return ours.decision >= rule.decision && ours.path == rule.path;
      };
      if (std::ranges::none_of(engine->policy().paths, covers))
        return finding(State::partly,
                       format_text("its own rule on {} no longer holds for commands", rule.path),
                       init_line(Scope::project));
    }
    const auto lost = std::ranges::find_if(own.omissions, &agents::Omission::is_restriction);
    if (lost != own.omissions.end())
      return finding(State::partly, lost->text(),
                     "write it in the policy, and take it out of the agent's settings");
    const std::string_view remark = trust_remark(engine->discovered().trust);
    if (remark.empty()) return finding(State::guarded, "by " + file);
    return finding(State::guarded, format_text("by {}; {}", file, remark), "vaultc trust");
  }

  const agents::Layout& layout_;
  const Options& options_;
  agents::Registration registration_;
  AgentSettings at_top_;
  AgentSettings settings_;  // as an agent that is started here finds them
};

}  // namespace

std::string_view name_of(State state) {
  constexpr std::string_view names[] = {"unguarded", "blocked", "partly", "guarded"};
  return names[static_cast<int>(state)];
}

std::vector<Guarding> guard_report(const Options& options, const std::string& program) {
  const compile::ProjectContext context = find_context(options);
  std::vector<Guarding> report;
  for (const Agent agent : agents::every_agent) {
    if (std::optional<Guarding> found = Inspector(agent, options, context, program).inspect())
      report.push_back(std::move(*found));
  }
  return report;
}

}  // namespace vaultc::engine
