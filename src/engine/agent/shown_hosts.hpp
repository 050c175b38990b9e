#pragma once

// The hosts that a script can be seen to reach before it runs: those in its text, and those of the
// Git remotes that it names or implies. It is only a forecast, for asking a person in good time;
// the gateway still judges each connection.

#include <optional>
#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "compile/project_context.hpp"
#include "judge/trace.hpp"

namespace vaultc::engine {

// Nothing for a path on this machine.
std::optional<access::Endpoint> endpoint_of_git_url(const std::string& url);

struct ShownHost {
  access::Endpoint endpoint;
  std::string command;
  bool is_in_text = true;  // else it is in Git's config
};

// Each endpoint once.
std::vector<ShownHost> shown_hosts(const judge::Trace& trace,
                                   const compile::ProjectContext& context);

}  // namespace vaultc::engine
