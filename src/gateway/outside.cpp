#include "gateway/outside.hpp"

#include <netdb.h>

#include <cstring>
#include <memory>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "gateway/records.hpp"
#include "gateway/sockets.hpp"
#include "host/process.hpp"

namespace vaultc::gateway {
namespace {

#ifdef VAULTC_IS_STATIC
// A static program cannot load the name service's modules, so without `getent` it finds nothing.
std::vector<access::Address> resolve_by_library(const std::string&) { return {}; }
#else
std::vector<access::Address> resolve_by_library(const std::string& name) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &hints, &first) != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
  std::vector<access::Address> addresses;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    SocketAddress address;
    std::memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
    addresses.push_back(address.address());
  }
  return addresses;
}
#endif

std::vector<access::Address> resolve_by_getent(const std::string& getent, const std::string& name) {
  std::string answer;
  try {
    answer = host::capture(std::vector<std::string>{getent, "ahosts", "--", name}).output;
  } catch (const Error&) {
    return {};  // the connection fails
  }
  std::vector<access::Address> addresses;
  for (const std::string_view line : split(answer, '\n')) {
    const auto address = access::Address::parse(line.substr(0, line.find(' ')));
    if (address && !contains(addresses, *address)) addresses.push_back(*address);
  }
  return addresses;
}

}  // namespace

Outside this_machine(std::span<const std::string> environment,
                     const std::optional<std::string>& getent) {
  Outside outside{.upstream = Upstream::from(environment),
                  .resolve = resolve_by_library,
                  .fetch_records = fetch_records};
  if (getent) outside.resolve = std::bind_front(resolve_by_getent, *getent);
  return outside;
}

}  // namespace vaultc::gateway
