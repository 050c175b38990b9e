#pragma once

// The Plan as a Landlock ruleset.
//
// Landlock can only grant, and a grant holds for everything beneath it. To leave a hole, the
// ruleset grants each other entry of the folders above the hole. Files made later in those
// folders get nothing, so reading is carved out only of folders that the command cannot write,
// and writing never is: that takes a mount.

#include <cstdint>
#include <string>
#include <vector>

#include "plan/fidelity.hpp"

namespace vaultc::landlock {

inline constexpr int newest_abi = 9;  // that adds a right which vaultc uses

// Debian 12's header stops at ABI 2.
namespace right {
inline constexpr std::uint64_t execute = 1U << 0;
inline constexpr std::uint64_t write_file = 1U << 1;
inline constexpr std::uint64_t read_file = 1U << 2;
inline constexpr std::uint64_t read_folder = 1U << 3;
inline constexpr std::uint64_t change_folder = 0x1FF0;  // removing, and making each kind of file
inline constexpr std::uint64_t refer = 1U << 13;
inline constexpr std::uint64_t truncate = 1U << 14;
inline constexpr std::uint64_t control_device = 1U << 15;
inline constexpr std::uint64_t reach_socket = 1U << 16;
inline constexpr std::uint64_t of_files =
    execute | write_file | read_file | truncate | control_device | reach_socket;
}  // namespace right

struct Rule {
  std::string path;
  std::uint64_t rights = 0;
  // If there are any, the rule is for each other entry of the folder, and not for the folder.
  std::vector<std::string> except;
};

struct Ruleset {
  int abi = newest_abi;
  std::uint64_t handled = 0;
  bool closes_tcp = false;
  bool is_scoped = false;  // signals and abstract sockets stay inside
  std::vector<Rule> rules;
};

struct Options {
  int abi = newest_abi;
  bool under_mounts = false;  // bubblewrap hides what must be hidden, and owns the network
};

std::uint64_t rights_for(access::Access access);

Ruleset compile(const plan::Plan& plan, const Options& options = {});
plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options = {},
                              plan::Graded graded = plan::Graded::all_rules);

// The versioned JSON of `compile --target landlock`.
std::string to_json(const plan::Plan& plan, int abi = newest_abi);

}  // namespace vaultc::landlock
