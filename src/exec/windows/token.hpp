#pragma once

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

// Our own token, without privileges, and able to write only where a restricting SID may.
Handle restricted_token(const TokenSettings& settings, const std::string& launch_sid);

// The SID of this logon session, as text; empty if there is none.
std::string logon_sid();

}  // namespace vaultc::win
