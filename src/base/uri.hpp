#pragma once

#include <string>
#include <string_view>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc {

// Letters, digits, `_` and the `kept` characters stay. By default that suits the path of a URI.
inline std::string percent_encoded(std::string_view text, std::string_view kept = "/.-~") {
  std::string encoded;
  for (const char c : text) {
    encoded += is_name_character(c) || contains(kept, c)
                   ? std::string(1, c)
                   : format_text("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

inline std::string file_uri(std::string_view path) { return "file://" + percent_encoded(path); }

}  // namespace vaultc
