#pragma once

// What a machine can do. Each `exec/OS/` defines these functions, and the build picks one.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/recipe/abilities.hpp"

namespace vaultc::exec {

plan::Platform native_platform();

// For trying a weaker machine.
enum class Layer : std::uint8_t {
  bubblewrap,
  landlock,
  seccomp,
  listener,
  nftables,
  fresh_proc,
  staging,
  cgroups
};

struct Withheld {
  std::vector<Layer> layers;
  std::optional<int> newest_landlock_abi;
};

// All that the machine seems to have. Trying them is left to the launch, which is quicker.
recipe::Abilities hoped_for_abilities(const Withheld& withheld);
// Whether a filter, as a container's, refuses namespaces outright. It costs one system call.
bool seems_to_refuse_namespaces();
// After `CannotStart`: those of `hoped_for` that real probes show to work.
recipe::Abilities probed_abilities(recipe::Abilities hoped_for, const plan::Plan& plan);

struct Supervision {
  bool sees_starts = false;    // it can read what each program starts with, and tag its process
  bool marks_sockets = false;  // and a gateway of its own can be told whose a connection is
};

// What a supervisor could do here, by trying it.
Supervision probed_supervision(const Withheld& withheld);

// What no scratch layer in `store` can cover. Nothing if there can be no layer at all.
std::optional<std::vector<std::string>> layer_obstacles(const std::string& store);

struct Probe {
  std::string layer;
  bool works = false;
  std::string detail;
  std::string remedy;
};

// Tries each layer, for `doctor`.
std::vector<Probe> probe(const std::string& home);

// vaultc starts itself inside the sandbox. If `words` say that this is such a start, it never
// returns.
void serve_if_helper(std::span<char*> words);

}  // namespace vaultc::exec
