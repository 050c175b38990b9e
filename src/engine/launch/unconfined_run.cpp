#include "engine/launch/unconfined_run.hpp"

#include "engine/launch/safe_search_path.hpp"
#include "exec/common/plain_command.hpp"
#include "host/process.hpp"

namespace vaultc::engine {

int run_unconfined(const Engine& engine, const plan::Plan& plan, const Audit& audit) {
  std::vector<std::string> environment =
      plan.variables.filter(engine.options().environment.entries);
  std::erase_if(environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
  environment.push_back("PATH=" + safe_search_path(engine, plan));
  audit.record(Noted{.kind = EventKind::unconfined});
  const int status = exec::run_without_sandbox(plan.command, environment, plan.working_folder);
  audit.record(Exited{.status = host::exit_code_of(status)});
  return status;
}

}  // namespace vaultc::engine
