#pragma once

// From a command that may run to one that runs: Plan, Recipe, sandbox, supervisor.
//
// Probing the machine would cost more than the launch, so the first attempt hopes for every layer.
// Only if that fails are they probed, and only a probe that fails gives one up: whatever else made
// the attempt fail, a command may have planted.

#include <memory>
#include <optional>
#include <string>

#include "compile/compile.hpp"
#include "exec/common/layer_store.hpp"
#include "exec/common/sandbox.hpp"
#include "supervisor/inspector.hpp"
#include "supervisor/session/link.hpp"
#include "supervisor/supervisor.hpp"

namespace vaultc::engine {

struct Work {
  const policy::Policy& policy;
  compile::ProjectContext context;
  compile::LaunchTerms launch;
  exec::Withheld withheld;
  std::optional<supervisor::SessionName> session;
  std::string text;                    // of the command, for `session list`
  std::optional<pid_t> agent_process;  // that the session serves
  supervisor::StartJudging starts;  // has a judge if there is work for one, and it can be done here
};

// What an attempt will apply.
struct Prepared {
  const plan::Plan& plan;
  plan::FidelityReport fidelity;
  std::string weaker;      // what the machine lacks; empty if nothing
  std::string not_shared;  // for the command that starts a session: what that cannot share here
  bool starts_session = false;
};

// Throws if the workspace is no folder.
plan::Plan make_plan(const policy::Policy& policy, const compile::ProjectContext& context,
                     const compile::LaunchTerms& launch);

class Execution {
 public:
  explicit Execution(Work work);

  // Throws if a written rule would go unenforced. The result lasts until the next call.
  Prepared prepare(plan::Graded graded);
  // False if nothing was started, and `prepare` should be called again. Throws when that is no use.
  bool start(const recipe::Wishes& wishes);

  const plan::Plan& plan() const { return attempt_->plan; }
  // For a command of a session.
  const exec::Entrance& entrance() const { return attempt_->session.value().entrance(); }

  // These are for a command that has started.
  // What only the start could show to be weaker; empty if nothing.
  std::string weaker_than_hoped() const;
  exec::Sandbox& sandbox() { return *attempt_->sandbox; }
  supervisor::Supervisor& supervisor() { return attempt_->supervisor.value(); }
  supervisor::Network& network() { return attempt_->network(); }
  // Leaves what still runs to a forked copy of this object.
  void abandon();

 private:
  // Each member needs those above it.
  struct Attempt {
    std::optional<exec::LayerStore> own_layers;
    std::string layer_store;  // that one's, or the session's; empty for none
    plan::Plan plan;
    std::unique_ptr<supervisor::Inspector> inspector;  // null if no rule needs one
    recipe::Recipe recipe;
    std::optional<exec::HeldSignals> signals;
    std::optional<supervisor::SessionLink> session;
    std::unique_ptr<exec::Sandbox> sandbox;
    std::unique_ptr<supervisor::Network> own_network;
    std::optional<supervisor::Supervisor> supervisor;

    supervisor::Network& network() { return session ? *session : *own_network; }
  };

  void find_layer_store(Attempt& attempt) const;
  void apply(Attempt& attempt, recipe::Wishes wishes);

  Work work_;
  recipe::Abilities abilities_;
  std::unique_ptr<Attempt> attempt_;
  int failures_ = 0;
};

}  // namespace vaultc::engine
