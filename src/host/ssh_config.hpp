#pragma once

#include <map>
#include <string>

namespace vaultc::host {

// The readable files that an ssh client's `config` brings in with `Include`, at any depth: real
// path to content. At most 64 of them.
std::map<std::string, std::string> included_ssh_settings(const std::string& config);

}  // namespace vaultc::host
