#pragma once

// A Plan and the facts of a machine to a Recipe: every artifact of one launch, complete, for `exec`
// to apply as it stands.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "backends/bwrap/bwrap.hpp"
#include "backends/nftables/nftables.hpp"
#include "backends/recipe/abilities.hpp"

namespace vaultc::recipe {

// In the sandbox's own network: above the ports that the kernel hands out, and that servers
// commonly ask for.
inline constexpr std::uint16_t redirect_port = 61080;
inline constexpr std::uint16_t proxy_port = 61081;

// The descriptors that bubblewrap is started with. The private files follow, in order.
inline constexpr int own_program_descriptor = 3;
inline constexpr int channel_descriptor = 4;
inline constexpr int socket_channel_descriptor = 5;
inline constexpr int library_folder_descriptor = 6;  // of no use if there is no such folder
inline constexpr int first_private_descriptor = 7;

// Makes vaultc a sandbox's first process.
inline constexpr std::string_view init_argument = "--sandbox-init";

// What the command sees in place of one of the host's files.
struct PrivateFile {
  std::string path;  // holds no link
  std::string content;
};

struct Machine {
  Abilities abilities;
  Sharing sharing = Sharing::nothing;
  std::vector<std::string> environment;  // vaultc's own

  std::string bubblewrap;               // its path
  std::string shared_temporary_folder;  // on the host, for `Sharing::temporary_folder`
  std::string layer_store;     // the folder on disk that holds this launch's, or session's, layers
  std::string library_folder;  // where vaultc loaded libraries that are not the system's, if it did
  bool may_be_root = true;
  std::vector<std::string> host_sockets;  // only where Landlock cannot keep them out
  std::string host_name;
  std::optional<std::string> hosts_file;  // real paths
  std::optional<std::string> resolver_file;
  // ssh refuses these when a user namespace shows their owner, root, as nobody.
  std::vector<PrivateFile> ssh_settings;

  std::uint16_t gateway_port = 0;  // macOS, where the gateway is on the host's loopback
};

inline constexpr std::string_view own_files_folder = "/dev/vaultc";

struct Wishes {
  seccomp::Notices notices = seccomp::Notices::changes;
  bool judges_starts = false;  // the supervisor must see each program start
  // Settings for every Git that the command starts, above those of its config files.
  std::vector<std::pair<std::string, std::string>> git_settings;
  // Under mounts, each is read-only in `own_files_folder`. Its path is its name there.
  std::vector<PrivateFile> temporary_files;
  // The command must see these, so the launch fails where it would not.
  std::vector<PrivateFile> shown_files;
  std::vector<std::pair<std::string, std::string>> variables;  // set whatever the rules say
};

// A scratch folder's layer. Its `name` is the same for each command of a session.
struct Layer {
  std::string folder;
  std::string name;
};

Layer layer_for(const std::string& folder);

// What the command's process does to itself before it becomes the command.
struct Confinement {
  std::vector<std::string> command;
  std::vector<std::string> environment;
  std::optional<landlock::Ruleset> ruleset;
  // The ruleset also lets it reach each Unix socket that its session has bound. One that was bound
  // by a relative name is looked for in these folders. None for a command that shares no network.
  std::vector<std::string> socket_folders;
  // It may also write the layers of these names, which are mounted when they are first needed.
  std::vector<std::string> later_layers;
  std::uint64_t later_rights = 0;
  std::string filter;            // BPF; empty for none
  std::string listening_filter;  // used instead where a listener can be had; empty for none
  bool needs_listener = false;   // without one, the command must not start
};

enum class Network : std::uint8_t {
  closed,
  redirected,  // nftables sends every connection to the gateway
  proxied,     // only clients that follow the proxy variables reach it
};

// A mount that takes something away from the host's files, and is lost if that file is replaced.
struct Guard {
  std::string path;
  bool hides_it = false;  // else it is read-only
};

struct Recipe {
  Abilities abilities;
  std::vector<std::string> folders_to_make;
  std::string working_folder;
  Confinement confinement;
  Network network = Network::closed;
  bool marks_sockets = false;  // the gateway has several clients, and tells them apart by that

  // Linux.
  std::vector<nftables::Redirect> redirects;
  std::vector<bwrap::Mount> mounts;
  std::vector<Guard> guards;
  std::string layer_store;
  std::vector<Layer> layers;
  std::vector<Layer> later_layers;  // their folders are missing
  bool has_read_only_proc = false;
  bool stages_mounts = false;  // see `bwrap::Options::staged`
  std::vector<PrivateFile> private_files;
  std::string library_folder;
  std::vector<std::string> bubblewrap;  // the whole command line; none without it

  // macOS.
  std::string profile;
};

// Where a lone sandbox's overlay is mounted, for bubblewrap to take it from.
std::string merged_folder(const std::string& layer_store, const Layer& layer);

Recipe make_recipe(const plan::Plan& plan, const Machine& machine, const Wishes& wishes = {});

}  // namespace vaultc::recipe
