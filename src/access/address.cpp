#include "access/address.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"

namespace vaultc::access {
namespace {

constexpr unsigned address_bits = 128;
constexpr unsigned v4_offset = 96;  // in bits
constexpr std::size_t v4_start = v4_offset / 8;

using Blocks = std::vector<AddressBlock>;

Blocks blocks_of(std::string_view list) {
  Blocks blocks;
  for (const std::string_view text : split_words(list))
    blocks.push_back(AddressBlock::parse(text).value());
  return blocks;
}

bool in_any(const Address& address, const Blocks& blocks) {
  return std::ranges::any_of(blocks,
                             [&](const AddressBlock& block) { return block.contains(address); });
}

Address with_host_bits(Address address, unsigned prefix, bool set) {
  for (unsigned bit = prefix; bit < address_bits; ++bit) {
    const unsigned mask = 0x80U >> (bit % 8);
    std::uint8_t& byte = address.bytes[bit / 8];
    byte = static_cast<std::uint8_t>(set ? byte | mask : byte & ~mask);
  }
  return address;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  if (!std::ranges::all_of(text,
                           [](char c) { return is_name_character(c) || c == '.' || c == ':'; }))
    return std::nullopt;
  const std::string terminated(text);
  in_addr v4{};
  if (inet_aton(terminated.c_str(), &v4) != 0) return from_v4(ntohl(v4.s_addr));
  Address address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) return address;
  return std::nullopt;
}

Address Address::from_v4(std::uint32_t host_order) {
  Address address;
  address.bytes[v4_start - 2] = address.bytes[v4_start - 1] = 0xFF;
  const std::uint32_t network_order = htonl(host_order);
  std::memcpy(&address.bytes[v4_start], &network_order, sizeof network_order);
  return address;
}

bool Address::is_v4() const {
  return std::equal(bytes.begin(), bytes.begin() + v4_start, from_v4(0).bytes.begin());
}

std::uint32_t Address::v4() const {
  std::uint32_t network_order = 0;
  std::memcpy(&network_order, &bytes[v4_start], sizeof network_order);
  return ntohl(network_order);
}

bool Address::is_loopback() const {
  static const Blocks loopback = blocks_of("127.0.0.0/8 ::1");
  return in_any(*this, loopback);
}

Address Address::destination() const {
  static const Blocks nat64 = blocks_of("64:ff9b::/96 64:ff9b:1::/48");
  if (in_any(*this, nat64)) return from_v4(v4());
  if (*this == from_v4(INADDR_ANY)) return from_v4(INADDR_LOOPBACK);
  if (*this == Address{}) return parse("::1").value();
  return *this;
}

bool Address::is_internal() const {
  static const Blocks internal = blocks_of(
      "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 "
      "192.0.0.0/24 192.168.0.0/16 224.0.0.0/3 ::/96 fc00::/7 fe80::/9 ff00::/8");
  return in_any(destination(), internal);
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> out{};
  return is_v4() ? inet_ntop(AF_INET, &bytes[v4_start], out.data(), out.size())
                 : inet_ntop(AF_INET6, bytes.data(), out.data(), out.size());
}

std::optional<AddressBlock> AddressBlock::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<Address> address = Address::parse(text.substr(0, slash));
  if (!address) return std::nullopt;
  if (slash == std::string_view::npos) return AddressBlock{.first = *address};
  const auto bits = parse_number<std::uint8_t>(text.substr(slash + 1));
  const unsigned prefix = bits.value_or(0) + (vaultc::contains(text, ':') ? 0 : v4_offset);
  if (!bits || prefix > address_bits) return std::nullopt;
  return AddressBlock{.first = with_host_bits(*address, prefix, false), .prefix = prefix};
}

Address AddressBlock::last() const { return with_host_bits(first, prefix, true); }

bool AddressBlock::contains(const Address& address) const {
  return address.is_v4() == first.is_v4() && first <= address && address <= last();
}

std::string AddressBlock::text() const {
  if (prefix == address_bits) return first.text();
  return first.text() + "/" + std::to_string(prefix - (first.is_v4() ? v4_offset : 0));
}

}  // namespace vaultc::access
