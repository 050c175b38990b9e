#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "compile/project_context.hpp"
#include "load/loader.hpp"
#include "plan/fidelity.hpp"

namespace vaultc::lint {

struct Finding {
  Diagnostic diagnostic;
  std::vector<std::string> example;  // a command that shows it, if there is one
  Span removable;                    // a call that decides nothing, for `--fix`
  std::string cover;                 // for a shadowed rule, the call of one that is stricter
};

struct Settings {
  compile::ProjectContext context;
  std::string target;  // its name, for messages
  bool is_for_codex = false;
  // Set with a target: what its platform enforces.
  std::function<plan::FidelityReport(const policy::Policy&)> fidelity;
};

// In order of place. A file that does not load has its errors as its findings.
std::vector<Finding> lint_file(const std::string& name, const Settings& settings);
std::vector<Finding> lint_loaded(const load::Loader& loader, const Settings& settings);
std::vector<Finding> lint_failed(const load::Loader& loader, const Diagnostic& failure);

// An error that is safe to show in a log.
Diagnostic without_secrets(Diagnostic error);

}  // namespace vaultc::lint
