#pragma once

// What two policies decide differently. Only a rule that one has and the other lacks can make a
// difference, so the search starts from those; each example is confirmed by deciding it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compile/project_context.hpp"
#include "policy/policy.hpp"

namespace vaultc::lint {

struct Change {
  enum class Kind : std::uint8_t {
    command,
    child,  // a command that another starts
    host,
    address_behind_name,
    request,
    credential,
    read,
    write,
    execute,
    connect,
    variable,
    syscall,
    port,
    limit,
    unconfined,
    setting,        // an argument of `defaults`
    configuration,  // a setting in `vault.toml`
  };

  Kind kind = Kind::command;
  std::string subject;
  std::vector<std::string> argv;  // the command; for other kinds, one whose `when` rules apply
  std::string old_value;
  std::string new_value;
  bool is_looser = false;
};

// As the output spells it.
std::string_view name_of(Change::Kind kind);

struct Difference {
  std::vector<Change> changes;         // the looser first
  std::vector<std::string> undecided;  // rules whose effect could be neither shown nor ruled out

  bool is_same() const { return changes.empty() && undecided.empty(); }
};

Difference diff(const policy::Policy& before, const policy::Policy& after,
                const compile::ProjectContext& context);

}  // namespace vaultc::lint
