#include <cstddef>
#include <cstdint>

#include "gateway/dns.hpp"
#include "gateway/proxy_request.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  vaultc::gateway::StubResolver([](const std::string& name) {
    return name.size() % 2 == 0;
  }).answer(bytes);
  vaultc::gateway::parse_proxy_request(bytes);
  return 0;
}
