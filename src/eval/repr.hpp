#pragma once

#include <string>

#include "eval/value.hpp"

namespace vaultc::eval {

std::string repr(const Value& value);
// The same, except that a string is itself.
std::string str(const Value& value);
// A short `repr`, for messages.
std::string brief(const Value& value);

// Appends within the limits on memory and steps.
void append_text(std::string& out, std::string_view more);

}  // namespace vaultc::eval
