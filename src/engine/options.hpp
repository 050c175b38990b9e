#pragma once

// All that an Engine is told. It takes nothing else from its process but the current folder.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "host/environment.hpp"
#include "load/discovery.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// The agent that `vaultc agent` runs.
struct ServedAgent {
  std::string name;
  // Further rules, in Starlark, if the policy is for the agent's own sandbox. Otherwise it is for
  // the agent's commands and tools.
  std::optional<std::string> own_rules;
  pid_t process = 0;                 // of `vaultc agent`, with which the session ends
  std::vector<std::string> command;  // as it was started, and
  bool has_terminal = false;         // whether on one
  int temporary_folder = -1;         // a descriptor of what the agent's own tools know as `/tmp`
};

struct Options {
  std::vector<std::string> policies;  // none means discovery
  std::optional<std::string> workspace;
  std::optional<std::string> home;
  std::optional<std::string> working_folder;  // default: the current folder
  std::optional<std::string> project;         // where to look for the work tree; default: that one
  std::optional<plan::Platform> platform;     // default: this system's
  bool unconfined = false;                    // see judge::Surroundings
  bool only_checks = false;                   // no launch follows the verdict
  // Judge as `run` does: what the text leaves open is settled as programs start, if it can be here.
  bool supervised = false;
  bool is_hook = false;
  std::optional<std::string> session;  // whose `vaultc allow`s widen the policy
  // If set, the session, project and policies above are settled, whatever an event says.
  std::optional<ServedAgent> served_agent;
  std::string agents_rules;  // an agent's own restrictions, in Starlark, which join the policy
  std::string agents_start;  // the folder where that agent was started, and reads settings
  load::Trust trust = load::Trust::as_recorded;
  std::optional<std::string> revision;  // read the work tree's policy files from this commit
  bool is_under_review = false;         // only compared, so a locked policy joins no named one
  bool is_learning = false;  // the home folder is scratch, and unknown hosts are asked about
  load::LoadOptions load;
  const load::Storage* files = nullptr;  // stands in for the disk, as an editor's unsaved text does
  host::Environment environment = host::Environment::of_process();
};

}  // namespace vaultc::engine
