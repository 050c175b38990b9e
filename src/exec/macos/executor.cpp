// In portable POSIX, so that it also builds on Linux and is tested there against a stand-in.

#include <unistd.h>

#include "exec/common/shared_space.hpp"
#include "exec/macos/seatbelt_sandbox.hpp"
#include "host/process.hpp"

namespace vaultc::exec {

plan::Platform native_platform() { return plan::Platform::macos; }

recipe::Abilities hoped_for_abilities(const Withheld& withheld) {
  if (!withheld.layers.empty() || withheld.newest_landlock_abi)
    throw Error(ErrorCode::usage, "--without and --landlock-abi are for Linux");
  if (::access(SANDBOX_EXEC, X_OK) != 0) throw_system_error("run " SANDBOX_EXEC);
  return {};
}

bool seems_to_refuse_namespaces() { return false; }

recipe::Abilities probed_abilities(recipe::Abilities hoped_for, const plan::Plan&) {
  return hoped_for;
}

Supervision probed_supervision(const Withheld&) { return {}; }

std::unique_ptr<Sandbox> lone_sandbox(const recipe::Abilities&) {
  return std::make_unique<SeatbeltSandbox>(std::nullopt);
}

std::unique_ptr<SharedSpace> create_shared_space(const recipe::Abilities&) {
  return shared_folder();
}

std::unique_ptr<Sandbox> session_sandbox(const recipe::Abilities&, const Entrance& entrance) {
  return std::make_unique<SeatbeltSandbox>(entrance.temporary_folder);
}

// The socket's folder is the user's alone, and each profile closes it.
bool is_our_peer(const Channel&) { return true; }

std::optional<std::vector<std::string>> layer_obstacles(const std::string&) { return std::nullopt; }

std::vector<Probe> probe(const std::string&) {
  const std::vector<std::string> trial = {SANDBOX_EXEC, "-p", "(version 1)(allow default)",
                                          "/usr/bin/true"};
  const bool works = ::access(SANDBOX_EXEC, X_OK) == 0 && host::capture(trial).status == 0;
  return {{.layer = "seatbelt",
           .works = works,
           .detail = SANDBOX_EXEC,
           .remedy = works ? "" : "run vaultc outside any other sandbox: Seatbelt does not nest"}};
}

void serve_if_helper(std::span<char*>) {}

}  // namespace vaultc::exec
