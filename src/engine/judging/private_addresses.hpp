#pragma once

// A rule on a name does not reach the private address that the name leads to. `check --host` would
// say `allow` where a connection is refused, unless it looked at the addresses too.

#include <cstdint>
#include <optional>
#include <string>

#include "engine/engine.hpp"

namespace vaultc::engine {

enum class Lookup : std::uint8_t {
  hosts_file,   // sends nothing anywhere
  name_server,  // for a name that the policy allows outright, as a connection would
};

struct AddressRemark {
  std::string text;
  std::string address;  // empty where it is only suspected
  std::string remedy;   // empty where a written rule refuses it
};

// Nothing unless the name is permitted, and its addresses are not, or are likely not to be.
std::optional<AddressRemark> remark_on_addresses(const Engine& engine, const std::string& endpoint,
                                                 const policy::Conditions& conditions,
                                                 Lookup lookup);

}  // namespace vaultc::engine
