#pragma once

#include <fmt/core.h>

#include <string>

namespace vaultc {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

// `fmt::format`, with its machinery compiled once instead of in every file.
template <typename... Arguments>
std::string format_text(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
#if FMT_VERSION < 100000
  return format_packed(pattern, fmt::make_format_args(arguments...));
#else
  return format_packed(pattern.get(), fmt::make_format_args(arguments...));
#endif
}

}  // namespace vaultc
