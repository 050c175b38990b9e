#include "gateway/made_up_addresses.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::uint32_t first_made_up = sandbox_address + 1;

}  // namespace

std::optional<access::Address> MadeUpAddresses::address_of(const std::string& name) {
  if (names_.size() == limit && !addresses_.contains(name)) return std::nullopt;
  const auto [entry, is_new] = addresses_.emplace(name, first_made_up + names_.size());
  if (is_new) names_.push_back(&entry->first);
  return access::Address::from_v4(entry->second);
}

std::optional<std::string> MadeUpAddresses::name_of(const access::Address& address) const {
  const std::uint32_t index = address.v4() - first_made_up;
  if (!address.is_v4() || index >= names_.size()) return std::nullopt;
  return *names_[index];
}

}  // namespace vaultc::gateway
