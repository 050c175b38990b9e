#pragma once

// The trust store: for each project, the exact content of every file that the user accepted.
// Each record is one file, replaced atomically, so concurrent users need no lock.

#include <map>
#include <string>

namespace vaultc::load {

using TrustedFiles = std::map<std::string, std::string>;  // real path to content

// Empty if the project was never trusted. Throws for a record that cannot be read.
TrustedFiles read_trust(const std::string& project, const std::string& home);
void write_trust(const std::string& project, const std::string& home, const TrustedFiles& files);
// False if there was no record.
bool revoke_trust(const std::string& project, const std::string& home);

}  // namespace vaultc::load
