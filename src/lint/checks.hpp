#pragma once

// The analyses. To add one, give it a code, call `report`, and list it in docs/lint.md.

#include "lint/lint.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {

struct Inspection {
  const policy::Policy& policy;
  const Settings& settings;
  std::vector<Finding> findings;

  // Drops what is in the standard library, or suppressed by a comment.
  void report(const Span& span, std::string code, std::string message, std::string fix,
              Command example = {}, bool is_removable = false);
};

bool looks_secret(std::string_view word);

// Rules whose words do not mean what they seem to.
void check_wording(Inspection& inspection);
void check_hazards(Inspection& inspection);
// Rules and exceptions that decide nothing.
void check_idle_commands(Inspection& inspection);
void check_idle_hosts(Inspection& inspection);
void check_idle_paths(Inspection& inspection);
// What Codex would refuse in the file as it stands.
void check_for_codex(Inspection& inspection, const load::Loader& loader);

// Reports that other rules, of which `cover` is one, cover `rule` wherever it matches.
void report_covered(Inspection& inspection, const policy::Rule& rule, const policy::Rule& cover,
                    Command example = {});

}  // namespace vaultc::lint
