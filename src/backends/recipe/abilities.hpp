#pragma once

// Which layers a machine has, and what they then achieve together.

#include <cstdint>
#include <string>

#include "backends/landlock/landlock.hpp"
#include "backends/seccomp/seccomp.hpp"
#include "plan/fidelity.hpp"

namespace vaultc::recipe {

// The first Landlock that keeps the host's Unix sockets out of reach.
inline constexpr int abi_that_guards_sockets = 9;

// The defaults are those of a machine that lacks nothing. The layers are Linux's.
struct Abilities {
  bool mounts = true;            // through bubblewrap, or in a session's namespaces
  bool mount_modes = true;       // bubblewrap's `--perms`, from 0.5
  bool mount_attributes = true;  // `mount_setattr`, from Linux 5.12
  bool fresh_proc = true;
  bool own_namespaces = true;  // vaultc may make some itself, which the gateway needs
  bool staging = true;         // making the mounts for bubblewrap is worth a try, however few
  bool nftables = true;
  bool overlays = true;  // for scratch layers
  bool seccomp = true;
  bool listener = true;  // seccomp's, with which programs are judged as they start
  int landlock_abi = landlock::newest_abi;
  // Few launches get a cgroup, so these two are not hoped for.
  bool memory_cgroup = false;
  bool process_cgroup = false;

  bool uses_landlock() const;
  landlock::Options landlock_options() const;
  seccomp::Options seccomp_options() const;

  bool operator==(const Abilities&) const = default;
};

// How a launch stands to others.
enum class Sharing : std::uint8_t {
  nothing,
  temporary_folder,  // a session on a machine where it can have no namespaces
  namespaces,
};

// Empty if a session shares all that it should.
std::string what_is_not_shared(plan::Platform platform, Sharing sharing);

// Whether the command gets a way to the hosts that its Plan permits.
bool has_gateway(const plan::Plan& plan, const Abilities& abilities);

// The command's process sends seccomp's listener to the supervisor, already under the filter.
bool can_hand_over_listener(const access::Syscalls& syscalls);

// Whether `run` can judge each program as it starts.
bool judges_starts(const plan::Plan& plan, const Abilities& abilities);

// What all the layers of the Plan's platform, and the filtering of variables, enforce together.
plan::FidelityReport whole_fidelity(const plan::Plan& plan, const Abilities& abilities = {},
                                    plan::Graded graded = plan::Graded::all_rules);

// What the missing layers cost, beyond the written rules. Empty if nothing is weaker.
std::string what_is_weaker(const plan::Plan& plan, const Abilities& abilities);

}  // namespace vaultc::recipe
