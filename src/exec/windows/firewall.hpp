#pragma once

#include <string>

namespace vaultc::win {

// Each is false if Windows refuses, as it does without elevation.
bool block_outbound(const std::string& rule_name, const std::string& program);
bool remove_firewall_rule(const std::string& rule_name);

}  // namespace vaultc::win
