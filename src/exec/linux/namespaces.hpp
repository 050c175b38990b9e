#pragma once

// What vaultc sets up itself, in the process that then becomes bubblewrap.

#include <span>
#include <string>
#include <vector>

#include "backends/bwrap/bwrap.hpp"
#include "base/descriptor.hpp"

namespace vaultc::exec {

// Above the ports that the kernel hands out, and that servers commonly ask for.
inline constexpr std::uint16_t redirect_port = 61080;
inline constexpr std::uint16_t proxy_port = 61081;

// A user namespace in which we keep our ids, with the other namespaces in `flags`.
void enter_namespaces(int flags);

// Makes the listeners in this network namespace and sends them out. False if connections cannot
// be redirected, so that clients must be told of the proxy.
bool open_gateway_doors(const plan::Plan& plan, bool may_redirect, int channel);

// The arguments that give the sandbox its own `hosts` and `resolv.conf`.
std::vector<std::string> private_name_files();

// A file in memory that survives exec.
int inherited_file(std::string_view content);

// Makes the mounts that bubblewrap's `staged` arguments leave out.
void stage_mounts(std::span<const bwrap::Mount> mounts);

// The Unix sockets that the host has bound to paths, as far as they can be found.
std::vector<std::string> host_sockets();

}  // namespace vaultc::exec
