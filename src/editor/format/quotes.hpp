#pragma once

#include <string>
#include <string_view>

namespace vaultc::editor {

// A string literal of any kind in double quotes, unless that would take new escapes.
std::string with_double_quotes(std::string_view literal);

}  // namespace vaultc::editor
