#pragma once

// A `windows` plan, read and checked whole before anything changes.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::win {

struct AclStep {
  enum class Action : std::uint8_t { deny_write, deny_delete, allow_write };

  std::string path;
  Action action = Action::deny_write;
  bool create = false;
};

struct TokenSettings {
  std::vector<std::string> disabled_groups;
  std::vector<std::string> restricting_sids;  // "launch" and "logon" stand for SIDs found later
};

struct EnvironmentSettings {
  std::vector<std::string> hide;
  std::vector<std::string> hide_unless_kept;
  std::vector<std::string> keep;
  std::map<std::string, std::string> set;
};

struct Limit {
  std::uint64_t most = 0;
  std::string rule;  // with its place
};

struct JobLimits {
  std::optional<Limit> memory;  // in bytes
  std::optional<Limit> processes;
  std::optional<Limit> seconds;
};

struct PlanFile {
  std::string working_folder;
  std::vector<std::string> command;
  TokenSettings token;
  std::vector<AclStep> acl;
  bool blocks_network = false;
  unsigned ui_limits = 0;
  JobLimits limits;
  bool separate_desktop = true;
  bool conpty = true;
  EnvironmentSettings environment;
  std::vector<std::string> not_enforced;
};

// Throws for a plan that is truncated, of an unknown version, or inconsistent.
PlanFile parse_plan(std::string_view text);

// The steps, one a line.
std::string describe(const PlanFile& plan);

}  // namespace vaultc::win
