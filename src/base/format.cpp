#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include "base/format.hpp"

namespace vaultc {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace vaultc
