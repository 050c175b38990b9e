#include "engine/unconfined_run.hpp"

#include "base/text.hpp"
#include "exec/common/plain_command.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

// Under any `when`, and by way of any link.
bool could_be_planted(const Engine& engine, const plan::Plan& plan, const std::string& folder) {
  if (!is_absolute(folder)) return true;
  const policy::Conditions every(engine.policy().conditions.size(), policy::Fit::all);
  const host::Resolved found = host::locate(folder);
  const auto is_writable = [&](const std::string& path) {
    const auto allows = [&](const policy::Conditions& conditions) {
      return engine.judge_path(path, access::Access::write, conditions).decision ==
             access::Decision::allow;
    };
    // What goes to a private `/tmp` or to a scratch layer never reaches the host.
    return !is_private(plan, path) && !engine.writes_to_scratch(path, every) &&
           (allows({}) || allows(every));
  };
  return is_writable(found.path) || std::ranges::any_of(found.links, [&](const std::string& link) {
           return is_writable(std::string(parent_path(link)));
         });
}

std::string safe_search_path(const Engine& engine, const plan::Plan& plan) {
  const std::string given =
      engine.options().environment.value("PATH").value_or(std::string(host::system_path));
  std::vector<std::string> kept;
  for (const std::string_view folder : split(given, ':')) {
    if (!could_be_planted(engine, plan, std::string(folder))) kept.emplace_back(folder);
  }
  // An empty one would mean the current folder.
  return kept.empty() ? std::string(host::system_path) : join(kept, ":");
}

}  // namespace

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
