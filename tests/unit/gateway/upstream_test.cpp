#include "gateway/upstream.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "gateway/tunnel.hpp"

using namespace vaultc;
using namespace std::string_literals;
using gateway::Proxy;
using gateway::Traffic;

TEST_CASE("a proxy's URL") {
  const auto parse = [](std::string_view url) { return Proxy::parse("ALL_PROXY", url); };
  CHECK(parse("p.test").endpoint.text() == "p.test:1080");
  CHECK(parse("HTTP://[::1]:3128/").endpoint.text() == "[::1]:3128");
  CHECK(parse("socks5h://p.test").kind == Proxy::Kind::socks5h);
  CHECK(parse("a%3Ab:c%40%4@p.test").user == "a:b");
  CHECK(parse("a%3Ab:c%40%4@p.test").password == "c@%4");
  CHECK(parse("http://me@p.test").authorization_field() == "Proxy-Authorization: Basic bWU6\r\n");
  for (const char* url : {"https://me:secret@p.test", "me:secret@p.test:x", "http://", "a b"}) {
    CHECK(parse(url).fault.starts_with("ALL_PROXY "));
    CHECK_FALSE(has_text(parse(url).fault, "secret"));
  }
}

TEST_CASE("which variable names the proxy") {
  const auto chosen = [](const std::vector<std::string>& environment, std::uint16_t port,
                         Traffic traffic) {
    const auto upstream = gateway::Upstream::from(environment);
    const Proxy* proxy = upstream.proxy_for({.host = "a.test", .port = port}, traffic);
    return proxy == nullptr ? "none" : proxy->variable;
  };
  CHECK(chosen({"HTTPS_PROXY=p"}, 80, Traffic::plain_http) == "none");
  CHECK(chosen({"http_proxy=p"}, 443, Traffic::other) == "none");
  CHECK(chosen({"http_proxy=p", "HTTPS_PROXY=p"}, 8080, Traffic::plain_http) == "http_proxy");
  CHECK(chosen({"HTTPS_PROXY=p", "https_proxy=p"}, 443, Traffic::other) == "https_proxy");
  CHECK(chosen({"ALL_PROXY=p", "https_proxy="}, 443, Traffic::other) == "ALL_PROXY");
  CHECK(chosen({"ALL_PROXY=p", "no_proxy=*"}, 443, Traffic::other) == "none");
}

TEST_CASE("the exceptions to a proxy") {
  const auto upstream = gateway::Upstream::from(std::vector<std::string>{
      "ALL_PROXY=p", "NO_PROXY=IN.test., 10.0.0.0/8,port.test:8443 .dot.test,2001:db8::/32,,"});
  const auto goes_direct = [&](const char* host) {
    return upstream.proxy_for({.host = host, .port = 443}, Traffic::other) == nullptr;
  };
  for (const char* host :
       {"in.test", "x.in.test", "dot.test", "10.1.1.1", "2001:db8::1", "localhost", "0.0.0.0"})
    CHECK(goes_direct(host));
  for (const char* host : {"within.test", "port.test", "11.0.0.1"}) CHECK_FALSE(goes_direct(host));
}

TEST_CASE("a tunnel opens however the proxy's replies are cut up") {
  // All that is sent, when the replies come a byte at a time.
  const auto sent_for = [](const char* url, const std::string& replies) {
    const Proxy proxy = Proxy::parse("ALL_PROXY", url);
    gateway::TunnelRequest tunnel(proxy, {.host = "a.test", .port = 80});
    gateway::TunnelRequest::Step step = tunnel.start();
    std::string sent = step.to_send;
    std::string received;
    for (const char byte : replies) {
      REQUIRE(step.state == gateway::TunnelRequest::Step::State::waiting);
      step = tunnel.advance(received += byte);
      sent += step.to_send;
    }
    return step.state == gateway::TunnelRequest::Step::State::open ? sent : step.fault;
  };
  CHECK(sent_for("p", "HTTP/1.1 100 Wait\r\n\r\nHTTP/1.0 200\r\n\r\n") ==
        "CONNECT a.test:80 HTTP/1.1\r\nHost: a.test:80\r\n\r\n");
  CHECK(sent_for("socks5h://u:p@p", "\5\2\1\0\5\0\0\3\1x\0\0"s) ==
        "\5\2\0\2\1\1u\1p\5\1\0\3\6a.test\0\x50"s);
  CHECK(sent_for("socks4a://u@p", "\0\x5A\0\0\0\0\0\0"s) == "\4\1\0\x50\0\0\0\1u\0a.test\0"s);
  CHECK(sent_for("socks5h://u:p@p", "\5\2\1\1") == "refused the password");
  CHECK(sent_for("p", "SSH-2.0\r\n") == "did not answer in HTTP");
  CHECK(sent_for("p", "HTTP/1.0 200 OK\nA: b\n\n").starts_with("CONNECT "));
}
