#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vaultc::access {

// An IP address. IPv4 is held in its IPv4-mapped form, so the two spellings are one address.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  // Takes IPv6, and IPv4 in every form that clients do (`127.1`, `0x7f000001`).
  static std::optional<Address> parse(std::string_view text);
  static Address from_v4(std::uint32_t host_order);

  bool is_v4() const;
  std::uint32_t v4() const;  // the last four bytes, in host order
  bool is_loopback() const;
  // The address that a connection to this one may end at: the IPv4 address in a NAT64 one, and
  // loopback for the unspecified address. Any other is its own.
  Address destination() const;
  // Loopback, private, link-local, unspecified and the like: not somewhere on the Internet.
  bool is_internal() const;
  std::string text() const;

  auto operator<=>(const Address&) const = default;
};

struct AddressBlock {
  Address first;
  unsigned prefix = 128;  // over all 128 bits: an IPv4 /8 is 104

  // An address, or CIDR notation.
  static std::optional<AddressBlock> parse(std::string_view text);

  Address last() const;
  bool contains(const Address& address) const;
  std::string text() const;

  bool operator==(const AddressBlock&) const = default;
};

}  // namespace vaultc::access
