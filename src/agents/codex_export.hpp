#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::agents {

struct ExportedRule {
  enum class Fate : std::uint8_t { kept, stricter, at_launch, lost };

  access::RuleRef rule;
  Fate fate = Fate::kept;
  std::string reason;
};

struct CodexExport {
  std::string text;
  std::vector<ExportedRule> rules;
};

// Plain rules that Codex loads. There an allow runs the command unconfined, so allows are left
// out unless `with_allows`.
CodexExport export_for_codex(const policy::Policy& policy, bool with_allows);

}  // namespace vaultc::agents
