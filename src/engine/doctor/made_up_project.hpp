#pragma once

// Real launches in a made-up home and workspace, for `doctor`.

#include <string>
#include <string_view>

#include "backends/seccomp/options.hpp"
#include "compile/project_context.hpp"
#include "exec/common/private_folder.hpp"
#include "plan/fidelity.hpp"

namespace vaultc::engine {

class MadeUpProject {
 public:
  struct Script {
    std::string_view policy;
    std::string text;      // for Bash, with the home folder as $0
    std::string argument;  // $1
    bool is_in_session = false;
    bool has_its_starts_judged = false;
    seccomp::Notices notices = seccomp::Notices::changes;
  };

  struct Outcome {
    int exit_code = 0;
    bool met_a_limit = false;
    std::string not_shared;
    plan::FidelityReport fidelity;
  };

  // The home holds `.ssh/key`, and the workspace a Git hook and `deep/.env`.
  MadeUpProject();
  MadeUpProject(const MadeUpProject&) = delete;
  ~MadeUpProject();

  // Throws if it cannot start.
  Outcome run(const Script& script) const;

 private:
  exec::PrivateFolder home_;
  compile::ProjectContext context_;
};

}  // namespace vaultc::engine
