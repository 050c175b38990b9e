#include "access/hosts.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "support/dice.hpp"
#include "support/host_rules.hpp"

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

TEST_CASE("a restriction on addresses holds for a name that leads to one") {
  const auto decide = [](const std::vector<vaultc::testing::HostRule>& rules, const char* address,
                         const char* name = "a.test") {
    return vaultc::testing::hosts_of(rules)
        .decide_resolved(Address::parse(address).value(), 80, name)
        .decision;
  };
  for (const char* address : {"192.0.2.1", "::ffff:192.0.2.1", "64:ff9b::192.0.2.1"}) {
    for (const Decision decision : {Decision::prompt, Decision::forbidden})
      CHECK(decide({{"a.test"}, {"192.0.2.0/24", decision}}, address) == decision);
    CHECK(decide({{.host = "*", .unless = "192.0.2.0/24"}}, address) == Decision::forbidden);
  }
  CHECK(decide({{"192.0.2.0/24", Decision::forbidden, 22}}, "192.0.2.1") == Decision::allow);
  CHECK(decide({{"192.0.2.0/24", Decision::forbidden, 0, "a.test"}}, "192.0.2.1") ==
        Decision::allow);
  CHECK(decide({{.host = "*", .unless = "10.0.0.0/8"}, {"10.0.0.1"}}, "10.0.0.1") ==
        Decision::allow);

  CHECK(decide({{"localhost"}}, "127.0.0.1", "localhost") == Decision::allow);
  CHECK(decide({{"localhost", Decision::prompt}}, "127.0.0.1") == Decision::forbidden);
  CHECK(decide({{"localhost"}, {"127.0.0.0/8", Decision::forbidden}}, "127.0.0.1", "localhost") ==
        Decision::forbidden);
  CHECK(decide({{"0.0.0.0/0"}, {"localhost", Decision::forbidden}}, "0.0.0.0") ==
        Decision::forbidden);
}

TEST_CASE("an edited policy gives the stricter of what its two versions give") {
  using vaultc::testing::hosts_of;
  vaultc::testing::Dice dice(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<vaultc::testing::HostRule> both;
    std::array<std::vector<vaultc::testing::HostRule>, version_count> versions;
    for (std::size_t count = dice.below(5); count > 0; --count) {
      vaultc::testing::HostRule rule{.host = dice.pick("a.test|localhost|127.0.0.0/8|192.0.2.1"),
                                     .decision = static_cast<Decision>(dice.below(3)),
                                     .port = static_cast<std::uint16_t>(dice.below(3))};
      const Standing standing =
          std::array{Standing::trusted, Standing::accepted_only, Standing::edited_only}.at(
              dice.below(3));
      if (standing != Standing::edited_only) versions[0].push_back(rule);
      if (standing != Standing::accepted_only) versions[1].push_back(rule);
      rule.standing = standing;
      both.push_back(rule);
    }
    const Hosts edited = hosts_of(both);
    const Hosts first = hosts_of(versions[0]);
    const Hosts second = hosts_of(versions[1]);
    REQUIRE(edited.is_closed() == (first.is_closed() || second.is_closed()));
    for (const char* name : {"a.test", "localhost"}) {
      Decision most_open = Decision::forbidden;
      for (const std::uint16_t port : {1, 2, 3}) {
        most_open = std::min(most_open, edited.decide({.host = name, .port = port}).decision);
        for (const char* text : {"127.0.0.1", "192.0.2.1"}) {
          const auto decide = [&](const Hosts& hosts) {
            return hosts.decide_resolved(Address::parse(text).value(), port, name).decision;
          };
          REQUIRE(decide(edited) >= strictest(decide(first), decide(second)));
        }
      }
      REQUIRE(edited.decide_name(name).decision == most_open);
    }
  }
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
