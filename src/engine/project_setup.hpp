#pragma once

// What `vaultc init` writes. All of it is worked out first, so that bad settings leave nothing
// half done.

#include <span>
#include <string>
#include <vector>

#include "agents/hook_protocol.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

struct ProjectSetup {
  struct File {
    std::string name;  // relative to the project
    std::string content;
  };

  std::string project;
  bool has_policy = false;  // already, so none is written
  std::vector<File> files;
  std::vector<std::string> remarks;  // what the user should know about each agent
};

// `program` is the running vaultc. Throws for a folder that is no project, and for bad settings.
ProjectSetup plan_setup(const Options& options, std::span<const agents::Agent> agents,
                        const std::string& program);
void write_setup(const ProjectSetup& setup);

}  // namespace vaultc::engine
