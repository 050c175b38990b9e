#pragma once

// The stub name server. It never asks another: each permitted name gets a made-up address, by
// which the gateway knows the name when the connection comes.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/address.hpp"

namespace vaultc::gateway {

// 198.18.0.0/15, which is set aside for benchmarks. The first address is the sandbox's own.
inline constexpr std::uint32_t sandbox_address = 0xC6120001;
inline constexpr unsigned made_up_prefix = 15;

class StubResolver {
 public:
  explicit StubResolver(std::function<bool(const std::string& name)> permits)
      : permits_(std::move(permits)) {}

  // Empty for a message that deserves no reply.
  std::string answer(std::string_view query);
  std::optional<std::string> name_of(const access::Address& address) const;

 private:
  std::function<bool(const std::string&)> permits_;
  std::map<std::string, std::uint32_t> addresses_;
  std::vector<const std::string*> names_;
};

}  // namespace vaultc::gateway
