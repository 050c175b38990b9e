#pragma once

#include "eval/call.hpp"
#include "load/rule_builtins.hpp"

namespace vaultc::load {

void request_rule(Draft& draft, eval::Call& call);
void credential_rule(Draft& draft, eval::Call& call);

}  // namespace vaultc::load
