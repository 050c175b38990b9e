#include "backends/nftables/redirects.hpp"

#include <doctest/doctest.h>

#include "support/host_rules.hpp"

using namespace vaultc;
using access::Decision;
using access::Standing;

TEST_CASE("whose loopback a connection means") {
  const auto is_hosts = [](const std::vector<testing::HostRule>& rules, const char* address,
                           std::uint16_t port) {
    const std::vector<std::uint16_t> published = {7000};
    return nftables::goes_to_host(testing::hosts_of(rules), access::Address::parse(address).value(),
                                  port, published);
  };
  CHECK(is_hosts({{"localhost"}}, "::1", 80));
  CHECK(is_hosts({{"localhost", Decision::prompt, 80}}, "0.0.0.0", 80));
  CHECK(is_hosts({{"127.0.0.0/8"}}, "127.0.0.2", 80));
  CHECK_FALSE(is_hosts({{"127.0.0.0/8"}}, "127.0.0.1", 80));
  CHECK_FALSE(is_hosts({{"localhost", Decision::allow, 80}}, "127.0.0.1", 81));
  CHECK_FALSE(is_hosts({{"localhost"}}, "127.0.0.1", 7000));
  CHECK_FALSE(is_hosts({{"localhost"}}, "127.0.0.1", nftables::name_server_port));
  CHECK_FALSE(is_hosts({{.host = "localhost", .standing = Standing::raise_only}}, "::1", 80));

  const std::vector<testing::HostRule> widened = {
      {.host = "localhost", .port = 80, .standing = Standing::accepted_only},
      {.host = "localhost", .standing = Standing::edited_only}};
  CHECK(is_hosts(widened, "127.0.0.1", 80));
  CHECK_FALSE(is_hosts(widened, "127.0.0.1", 81));
}
