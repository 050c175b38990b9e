#include "engine/launch/execution.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/text.hpp"
#include "engine/credentials/inspection.hpp"
#include "host/files.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

constexpr int most_attempts = 4;
constexpr int most_attempts_in_cgroup = 2;

void refuse_if_unenforced(const plan::FidelityReport& fidelity) {
  const plan::FidelityReport missed = unenforced(fidelity);
  if (missed.empty()) return;
  Error error(ErrorCode::not_enforced, "this machine cannot enforce every rule, so nothing was run",
              "`vaultc doctor` shows what is missing; to run without it, the policy must do "
              "without these rules");
  for (const plan::RuleFidelity& line : missed)
    error.diagnostic().notes.push_back(
        {.message = line.rule->place() + ": " + line.rule->summary + ": " + line.reason});
  throw error;
}

void refuse_folders_as_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status {};
    if (fstat(stream, &status) == 0 && S_ISDIR(status.st_mode))
      throw Error(ErrorCode::stream,
                  "a standard stream is a folder, which would be a way out of the sandbox");
  }
}

}  // namespace

plan::Plan make_plan(const policy::Policy& policy, const compile::ProjectContext& context,
                     const compile::LaunchTerms& launch) {
  if (context.disk->status(context.workspace).kind != FileKind::folder)
    throw file_error(context.workspace, ErrorCode::file, "the workspace is not a folder");
  return compile::compile(policy, load::base_profile(), context, launch);
}

Execution::Execution(Work work)
    : work_(std::move(work)), abilities_(exec::hoped_for_abilities(work_.withheld)) {
  refuse_folders_as_streams();
  // Or the first attempt would say that only mounts confine files, where there are none.
  if (!abilities_.uses_landlock() && exec::seems_to_refuse_namespaces())
    abilities_ =
        exec::probed_abilities(abilities_, make_plan(work_.policy, work_.context, work_.launch));
}

Prepared Execution::prepare(plan::Graded graded) {
  attempt_ = std::make_unique<Attempt>();
  if (work_.session) attempt_->session.emplace(*work_.session, work_.context.home, abilities_);
  const std::optional<supervisor::SessionLink>& session = attempt_->session;
  if (session && work_.agent_process) session->serve(*work_.agent_process);
  attempt_->sandbox = session ? exec::session_sandbox(abilities_, session->entrance())
                              : exec::lone_sandbox(abilities_);
  work_.context.temporary_folder = attempt_->sandbox->temporary_folder();
  find_layer_store(*attempt_);
  work_.launch.layer_obstacles =
      attempt_->layer_store.empty() ? std::nullopt : exec::layer_obstacles(attempt_->layer_store);
  // The store lies in the home folder, and since Linux 5.13 an overlay can cover its own upper
  // half.
  if (work_.launch.is_learning && work_.launch.layer_obstacles)
    std::erase(*work_.launch.layer_obstacles, attempt_->layer_store);
  attempt_->plan = make_plan(work_.policy, work_.context, work_.launch);
  // With no network, the policy's ports stay closed, and are graded so. `--publish` fails.
  if (!attempt_->sandbox->abilities().mounts)
    attempt_->plan.published_ports = work_.launch.published_ports;
  // If the cgroup is what stops the launch, the limits are still held, by sampling.
  if (failures_ < most_attempts_in_cgroup && !contains(work_.withheld.layers, exec::Layer::cgroups))
    attempt_->sandbox->set_limits(attempt_->plan.limits);

  recipe::Abilities abilities = attempt_->sandbox->abilities();
  abilities.listener = work_.starts.judge != nullptr;  // as far as the rules on children go
  abilities.overlays = work_.launch.layer_obstacles.has_value();
  Prepared prepared{.plan = attempt_->plan,
                    .fidelity = recipe::whole_fidelity(attempt_->plan, abilities, graded),
                    .weaker = recipe::what_is_weaker(attempt_->plan, abilities)};
  prepared.starts_session = session && session->is_first();
  if (prepared.starts_session)
    prepared.not_shared =
        recipe::what_is_not_shared(attempt_->plan.platform, session->entrance().sharing);
  refuse_if_unenforced(prepared.fidelity);
  return prepared;
}

// Before the Plan is made, so that the state folder is there to be hidden.
void Execution::find_layer_store(Attempt& attempt) const {
  const recipe::Abilities abilities = attempt.sandbox->abilities();
  const bool can_make_layers = work_.context.platform == plan::Platform::gnu_linux &&
                               abilities.mounts && abilities.own_namespaces && abilities.overlays;
  if (!can_make_layers || std::ranges::none_of(work_.policy.paths, &policy::PathRule::is_scratch))
    return;
  if (attempt.session && attempt.session->entrance().sharing == recipe::Sharing::namespaces) {
    attempt.layer_store = attempt.session->layer_store();
  } else if ((attempt.own_layers = exec::LayerStore::take(work_.context.home))) {
    attempt.layer_store = attempt.own_layers->path();
  }
}

bool Execution::start(const recipe::Wishes& wishes) {
  try {
    apply(*attempt_, wishes);
    return true;
  } catch (const exec::CannotStart&) {
    if (++failures_ == most_attempts || exec::is_asked_to_end()) throw;
  }
  const plan::Plan failed = std::move(attempt_->plan);
  // A session's command may have left a layer in a state that no mount can be made on.
  for (const recipe::Layer& layer : attempt_->recipe.layers)
    exec::retire(attempt_->layer_store, layer);
  const bool had_layers = !attempt_->recipe.layers.empty();
  attempt_.reset();
  // If every probe works, a file may have gone since the Plan was made.
  const recipe::Abilities tried =
      std::exchange(abilities_, exec::probed_abilities(abilities_, failed));
  // Doing without layers only takes rights away, so that needs no probe.
  if (had_layers && failures_ > 1) abilities_.overlays = false;
  // bubblewrap makes the same mounts, so staging is given up before the layers or the cgroup.
  if (abilities_ == tried || failures_ > 1) abilities_.staging = false;
  return false;
}

std::string Execution::weaker_than_hoped() const {
  const Attempt& attempt = *attempt_;
  const bool shares_gateway =
      attempt.session && attempt.session->entrance().sharing == recipe::Sharing::namespaces;
  if (!shares_gateway || attempt.sandbox->listener() != nullptr || attempt.plan.hosts.is_closed())
    return {};
  return "without seccomp's listener, a session cannot tell whose a connection is, so no host can "
         "be reached";
}

void Execution::abandon() {
  supervisor().abandon();
  if (attempt_->inspector) attempt_->inspector->abandon();
  if (attempt_->own_layers) attempt_->own_layers->abandon();
}

void Execution::apply(Attempt& attempt, recipe::Wishes wishes) {
  exec::Sandbox& sandbox = *attempt.sandbox;
  recipe::Machine machine = sandbox.survey(attempt.plan);
  machine.layer_store = attempt.layer_store;
  supervisor::StartJudging starts = work_.starts;
  wishes.judges_starts =
      starts.judge != nullptr && (starts.judge->restricts() || !attempt.plan.host_scopes.empty());
  if (!wishes.judges_starts) starts = {};
  attempt.inspector =
      begin_inspection(attempt.plan, work_.policy, work_.context, machine.abilities, wishes);
  const gateway::InspectorDoor door = attempt.inspector ? attempt.inspector->door() : nullptr;
  attempt.recipe = recipe::make_recipe(attempt.plan, machine, wishes);
  for (const std::string& folder : attempt.recipe.folders_to_make) host::make_folders(folder);
  // From here on there is a process, so a signal must wait for it rather than end us.
  exec::HeldSignals& signals = attempt.signals.emplace();
  exec::NetworkAccess access = sandbox.create(attempt.recipe);
  // Before the command, so that a port which is taken stops the launch.
  if (attempt.session) {
    attempt.session->enter(attempt.plan, work_.text, std::move(access), sandbox.identity(), door);
  } else {
    attempt.own_network = supervisor::own_network(attempt.plan, std::move(access), door);
  }
  attempt.supervisor.emplace(attempt.plan, attempt.recipe, sandbox, attempt.network(), signals,
                             starts);
}

}  // namespace vaultc::engine
