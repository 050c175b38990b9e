#pragma once

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

// Our own token, without privileges, at low integrity, and able to write only where a restricting
// SID may.
Handle restricted_token(const TokenSettings& settings, const std::string& launch_sid);

// The SID of this logon session, as text.
std::string logon_sid();
bool is_elevated();

}  // namespace vaultc::win
