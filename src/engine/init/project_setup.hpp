#pragma once

// What `vaultc init` writes. All of it is worked out first, so that bad settings leave nothing
// half done.

#include <optional>
#include <string>
#include <vector>

#include "agents/registration.hpp"
#include "engine/hooks/agent_settings.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

struct SetupWishes {
  std::vector<agents::Agent> agents;
  Scope scope = Scope::project;
  std::optional<std::string> posture;
  std::string program;  // the running vaultc
};

struct ProjectSetup {
  struct File {
    std::string path;
    std::string name;  // for people: from the project, or from `~`
    std::string content;
  };

  bool has_policy = false;  // already, so none is written
  std::vector<File> files;
  std::vector<std::string> remarks;  // what the user should know or do next
};

// Throws for a folder that is no project, and for bad settings.
ProjectSetup plan_setup(const Options& options, const SetupWishes& wishes);
void write_setup(const ProjectSetup& setup);

agents::Registration registration_for(const std::string& program);

}  // namespace vaultc::engine
