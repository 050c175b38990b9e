#include "cli/engine_options.hpp"

#include "cli/output.hpp"

namespace vaultc::cli {

engine::Options engine_options(const Arguments& arguments) {
  return {.policies = arguments.operands,
          .workspace = arguments.value("workspace"),
          .home = arguments.value("home"),
          .project = arguments.value("project")};
}

void mention_trust(const engine::Engine& engine) {
  if (!engine.discovered().is_trusted)
    notify(
        "this project's policy is not trusted, so only its restrictions apply; see `vaultc trust`");
}

}  // namespace vaultc::cli
