#pragma once

#include <string>

namespace vaultc::win {

// Not without elevation, nor where group policy overrides local rules.
bool can_change_firewall();

// Each is false if Windows refuses.
bool block_outbound(const std::string& rule_name, const std::string& program);
bool remove_firewall_rule(const std::string& rule_name);

}  // namespace vaultc::win
