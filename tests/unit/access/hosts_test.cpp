#include "access/hosts.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"

using namespace vaultc::access;

TEST_CASE("every spelling of a host is one host") {
  for (const char* text : {"127.1", "0x7f000001", "2130706433", "[::ffff:127.0.0.1]", "127.0.0.1."})
    CHECK(normal_host(text) == "127.0.0.1");
  CHECK(normal_host("Example.TEST.") == "example.test");
  for (const char* text : {"", "a b", "a..b", "a/b", "é.test", "1.2.3.4 x"})
    CHECK_FALSE(normal_host(text));
  for (const char* text : {"a.test", "a.test:0", "a.test:65536", "::1", ":80"})
    CHECK_FALSE(Endpoint::parse(text));
}

TEST_CASE("host patterns") {
  const auto matches = [](const char* pattern, const char* host) {
    return HostPattern::parse(pattern).value().matches(host);
  };
  CHECK(matches("*.a.test", "x.y.a.test"));
  CHECK_FALSE(matches("*.a.test", "a.test"));
  CHECK_FALSE(matches("*.a.test", "evila.test"));
  CHECK(matches("10.1.2.3/8", "10.255.0.1"));
  CHECK_FALSE(matches("10.0.0.0/8", "11.0.0.0"));
  CHECK_FALSE(matches("::/0", "10.0.0.1"));
  CHECK_FALSE(HostPattern::parse("10.0.0.0/33"));
}

TEST_CASE("a name may not lead inside unless a rule allows the address") {
  const Hosts open{.fallback = Fallback::of(Decision::allow)};
  for (const std::string_view text :
       vaultc::split_words("127.0.0.9 0.0.0.0 10.0.0.1 169.254.169.254 172.31.0.1 ::1 fd00::1 "
                           "fe80::1 64:ff9b::10.0.0.1")) {
    CHECK(open.decide_resolved(Address::parse(text).value(), 80).decision == Decision::forbidden);
  }
  CHECK(open.decide_resolved(Address::parse("198.51.100.7").value(), 80).decision ==
        Decision::allow);
}

TEST_CASE("what is not trusted can only raise a result") {
  Join join;
  join.add(Decision::allow, Standing::raise_only);
  CHECK(join.result(Fallback::of(Decision::prompt)) == Decision::prompt);
  join.add(Decision::allow, Standing::trusted);
  CHECK(join.result(Fallback::of(Decision::prompt)) == Decision::allow);
  join.add(Decision::forbidden, Standing::raise_only);
  CHECK(join.result(Fallback::of(Decision::allow)) == Decision::forbidden);
}
