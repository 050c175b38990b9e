#include <doctest/doctest.h>

#include "base/text.hpp"
#include "gateway/dns.hpp"
#include "gateway/proxy_request.hpp"
#include "gateway/upstream.hpp"

using namespace vaultc;
using namespace std::string_literals;
using State = gateway::ProxyRequest::State;

TEST_CASE("the stub name server gives only permitted names an address") {
  gateway::StubResolver names([](const std::string& name) { return name == "a.test"; });
  const std::string header = "id\1\0\0\1\0\0\0\0\0\0"s;
  const std::string reply = names.answer(header + "\1A\4test\0\0\1\0\1"s);
  CHECK(reply.ends_with("\xC6\x12\0\2"s));
  CHECK(names.name_of(access::Address::from_v4(0xC6120002)) == "a.test");
  CHECK_FALSE(names.name_of(access::Address::from_v4(0xC6120003)));
  const auto outcome = [&](const std::string& question) {
    return names.answer(header + question).at(3) & 15;
  };
  CHECK(outcome("\1b\4test\0\0\1\0\1"s) == 3);
  CHECK(outcome("\6a.test\0\0\1\0\1"s) == 1);
  CHECK(outcome("\xC0\x0C\0\1\0\1"s) == 1);
  CHECK(outcome("\1a\x3Ftest"s) == 1);
  CHECK(names.answer(reply).empty());
}

TEST_CASE("a proxy request is complete only at its end") {
  for (const std::string& text :
       {"CONNECT A.test:80 HTTP/1.1\r\n\r\n"s,
        "GET http://a.test?q HTTP/1.1\r\nHost: b.test\r\n\r\n"s, "\5\1\0\5\1\0\3\6a.test\0\x50"s}) {
    for (std::size_t size = 0; size < text.size(); ++size)
      REQUIRE(gateway::parse_proxy_request(text.substr(0, size)).state == State::incomplete);
    const gateway::ProxyRequest request = gateway::parse_proxy_request(text + "more");
    CHECK(request.endpoint.text() == "a.test:80");
    CHECK(request.forward.ends_with("more"));
    CHECK_FALSE(has_text(request.forward, "b.test"));
  }
  for (const std::string& text : {"CONNECT a.test HTTP/1.1\r\n\r\n"s, "GET / HTTP/1.1\r\n\r\n"s,
                                  "GET http://a.test@b.test/ HTTP/1.1\r\n\r\n"s, "\5\1\2"s,
                                  "\5\1\0\5\3\0\1\0\0\0\0\0\1"s, "\5\1\0\5\1\0\3\3a\0b\0\x50"s,
                                  "\x16\3\1"s, std::string(gateway::request_size_limit, 'A')}) {
    CHECK(gateway::parse_proxy_request(text).state == State::malformed);
  }
}

TEST_CASE("the user's proxy and its exceptions") {
  const gateway::Upstream upstream{
      .secure = gateway::Proxy::parse("http://a%40b:c@proxy.test:3128/"),
      .exceptions = "in.test, 10.0.0.0/8,port.test:8443"};
  CHECK(upstream.secure.value().credentials == "a@b:c");
  for (const char* host : {"in.test", "x.in.test", "10.1.1.1", "localhost"})
    CHECK(upstream.proxy_for({host, 443}) == nullptr);
  for (const char* host : {"within.test", "port.test"})
    CHECK(upstream.proxy_for({host, 443}) != nullptr);
  CHECK_THROWS(gateway::Proxy::parse("socks5://proxy.test:1080"));
}
