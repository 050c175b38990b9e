#include "cli/engine_options.hpp"

#include "cli/output.hpp"

namespace vaultc::cli {

engine::Options engine_options(const Arguments& arguments) {
  if (arguments.settled != nullptr) return *arguments.settled;
  return {.policies = arguments.operands,
          .workspace = arguments.value("workspace"),
          .home = arguments.value("home"),
          .project = arguments.value("project"),
          .session = arguments.value("session")};
}

const engine::Engine& open_engine(engine::Options options) {
  return *std::make_unique<const engine::Engine>(std::move(options)).release();
}

void mention_trust(const engine::Engine& engine) {
  const load::Discovered& found = engine.discovered();
  if (found.edit_fault) {
    Diagnostic warning = *found.edit_fault;
    warning.severity = Severity::warning;
    report(warning);
  }
  const std::string remark(engine::trust_remark(found.trust));
  if (remark.empty()) return;
  notify(found.trust == load::TrustState::unknown ? remark : remark + "; see `vaultc trust`");
}

}  // namespace vaultc::cli
