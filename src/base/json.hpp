#pragma once

// A heavy header: include it from source files only, and from few of them.
#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

#include "base/json_fwd.hpp"

namespace vaultc {

// Bytes that are not UTF-8 become U+FFFD. An `indent` below zero gives one line.
std::string dump_json(const Json& value, int indent = -1);

std::string json_string(std::string_view text);
void append_json_string(std::string& out, std::string_view text);

// Throws a located Error, with `name` as its file, for malformed or too deeply nested text.
Json parse_json(std::string_view text, const std::string& name);

}  // namespace vaultc
