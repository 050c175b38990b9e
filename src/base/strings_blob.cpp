#include "base/strings_blob.hpp"

#include "base/text.hpp"

namespace vaultc {

std::string pack_strings(std::span<const std::string> strings) {
  std::string blob;
  for (const std::string& text : strings)
    blob.append(std::to_string(text.size())).append(" ").append(text) += '\n';
  return blob;
}

std::optional<std::vector<std::string>> unpack_strings(std::string_view blob) {
  std::vector<std::string> strings;
  while (!blob.empty()) {
    const std::size_t space = blob.find(' ');
    const auto size = parse_number<std::size_t>(blob.substr(0, space));
    if (!size || space == std::string_view::npos || *size >= blob.size() - space - 1)
      return std::nullopt;
    strings.emplace_back(blob.substr(space + 1, *size));
    blob.remove_prefix(space + *size + 2);
  }
  return strings;
}

}  // namespace vaultc
