#pragma once

// Each permitted name gets a made-up address, by which the gateway knows the name when the
// connection comes. An address is never given to another name, since clients remember it.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/address.hpp"

namespace vaultc::gateway {

// 198.18.0.0/15, which is set aside for benchmarks. The first address is the sandbox's own.
inline constexpr std::uint32_t sandbox_address = 0xC6120001;
inline constexpr unsigned made_up_prefix = 15;

class MadeUpAddresses {
 public:
  static constexpr std::size_t limit = 100'000;

  // Nothing for a new name past the limit.
  std::optional<access::Address> address_of(const std::string& name);
  std::optional<std::string> name_of(const access::Address& address) const;

 private:
  std::map<std::string, std::uint32_t> addresses_;
  std::vector<const std::string*> names_;  // in the order of their addresses
};

}  // namespace vaultc::gateway
