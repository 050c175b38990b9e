#include "host/git_index.hpp"

#include <algorithm>

namespace vaultc::host {
namespace {

constexpr std::size_t index_size_limit = std::size_t{64} << 20;
constexpr std::size_t index_header_size = 12;
constexpr std::size_t entry_status_size = 40;
constexpr std::size_t entry_flags_size = 2;
constexpr std::size_t entry_alignment = 8;
constexpr std::size_t longest_tracked_name = 4096;
constexpr unsigned char has_more_flags = 0x40;
constexpr std::size_t version_with_shared_prefixes = 4;

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = (number << 8) | byte;
  return number;
}

// Seven bits to a byte; the top bit says that another follows.
std::size_t take_offset_number(std::string_view& rest) {
  std::size_t number = 0;
  while (!rest.empty()) {
    const auto byte = static_cast<unsigned char>(rest.front());
    rest.remove_prefix(1);
    number = (number << 7) | (byte & 0x7FU);
    if ((byte & 0x80U) == 0) break;
    ++number;
  }
  return number;
}

std::size_t object_name_size(const Disk& disk, const GitLayout& layout) {
  constexpr std::size_t sha1_size = 20;
  constexpr std::size_t sha256_size = 32;
  const GitConfig config = read_git_config(disk, child_path(layout.common_folder, "config"));
  const auto asks_for_sha256 = [](const GitSetting& setting) {
    return setting.name() == "extensions.objectformat" && setting.value == "sha256";
  };
  return std::ranges::any_of(config.settings, asks_for_sha256) ? sha256_size : sha1_size;
}

}  // namespace

std::vector<std::string> tracked_files(const Disk& disk, const GitLayout& layout) {
  const std::string index =
      disk.read_up_to(child_path(layout.git_folder, "index"), index_size_limit);
  std::string_view rest = index;
  if (rest.size() < index_header_size || !rest.starts_with("DIRC")) return {};
  const bool shares_prefixes = big_endian(rest.substr(4, 4)) == version_with_shared_prefixes;
  const std::size_t count = big_endian(rest.substr(8, 4));
  rest.remove_prefix(index_header_size);

  const std::size_t flags_offset = entry_status_size + object_name_size(disk, layout);
  std::vector<std::string> names;
  std::string name;
  while (names.size() < count && rest.size() > flags_offset + 2 * entry_flags_size) {
    const bool is_extended = (static_cast<unsigned char>(rest[flags_offset]) & has_more_flags) != 0;
    const std::size_t fixed_size = flags_offset + entry_flags_size * (is_extended ? 2 : 1);
    rest.remove_prefix(fixed_size);
    const std::size_t dropped = shares_prefixes ? take_offset_number(rest) : name.size();
    const std::size_t size = rest.find('\0');
    if (size == rest.npos || dropped > name.size()) break;
    name.replace(name.size() - dropped, dropped, rest.substr(0, size));
    if (name.size() > longest_tracked_name) break;
    names.push_back(name);
    const std::size_t padding =
        shares_prefixes ? 1 : entry_alignment - (fixed_size + size) % entry_alignment;
    rest.remove_prefix(std::min(size + padding, rest.size()));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace vaultc::host
