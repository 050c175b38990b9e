#include <doctest/doctest.h>

#include "base/text.hpp"
#include "gateway/made_up_addresses.hpp"
#include "gateway/proxy_request.hpp"
#include "gateway/records.hpp"
#include "queries.hpp"

using namespace vaultc;
using namespace std::string_literals;
using RequestState = gateway::ProxyRequest::State;
namespace dns = gateway::dns;

TEST_CASE("a made-up address stands for one name") {
  gateway::MadeUpAddresses addresses;
  const access::Address first = addresses.address_of("a.test").value();
  CHECK(first.text() == "198.18.0.2");
  CHECK(addresses.address_of("b.test") != first);
  CHECK(addresses.address_of("a.test") == first);
  CHECK(addresses.name_of(first) == "a.test");
  CHECK_FALSE(addresses.name_of(access::Address::parse("198.18.0.4").value()));
}

TEST_CASE("a query is read, or its fault is named") {
  const dns::Query query = dns::parse_query(testing::query_for("A.test", dns::Type::text)).value();
  CHECK(query.name == "a.test");
  CHECK(query.type == dns::Type::text);
  CHECK_FALSE(dns::parse_query(reply_to(query, {}, dns::Transport::datagram)));
  for (const std::string& question : {"\6a.test\0\0\1\0\1"s, "\xC0\x0C\0\1\0\1"s, "\1a\x3Ftest"s})
    CHECK(dns::parse_query(testing::query_header() + question)->fault == dns::Outcome::malformed);
}

TEST_CASE("a reply is truncated to what its asker can take") {
  const dns::Answer large{.records = {{.data = std::string(600, 'x')}}};
  const auto is_cut = [&](const std::string& message, dns::Transport transport) {
    const std::string reply = reply_to(dns::parse_query(message).value(), large, transport);
    CHECK(((reply[2] & 2) != 0) == (reply.size() < 600));
    return reply.size() < 600;
  };
  const std::string query = testing::query_for("a.test", dns::Type::text);
  CHECK(is_cut(query, dns::Transport::datagram));
  CHECK_FALSE(is_cut(query, dns::Transport::stream));
  CHECK_FALSE(is_cut(query + "\0\0\x29\4\xD0\0\0\0\0\0\0"s, dns::Transport::datagram));
}

TEST_CASE("a service's target is written out, and other records are dropped") {
  const std::string reply =
      "id\x81\x80\0\1\0\2\0\0\0\0\1a\4test\0\0\x21\0\1"
      "\xC0\x0C\0\1\0\1\0\0\0\5\0\4\1\2\3\4"
      "\xC0\x0C\0\x21\0\1\0\0\0\5\0\x0A\0\1\0\2\0\3\1b\xC0\x0C"s;
  const dns::Answer answer = gateway::records_in(reply, dns::Type::service);
  REQUIRE(answer.records.size() == 1);
  CHECK(answer.records[0].data == "\0\1\0\2\0\3\1b\1a\4test\0"s);
  CHECK(gateway::records_in(reply.substr(0, 50), dns::Type::service).outcome ==
        dns::Outcome::failed);
}

TEST_CASE("a proxy request is complete only at its end") {
  for (const std::string& text :
       {"CONNECT A.test:80 HTTP/1.1\r\n\r\n"s,
        "GET http://a.test?q HTTP/1.1\r\nHost: b.test\r\n\r\n"s, "\5\1\0\5\1\0\3\6a.test\0\x50"s}) {
    for (std::size_t size = 0; size < text.size(); ++size)
      REQUIRE(gateway::parse_proxy_request(text.substr(0, size)).state == RequestState::incomplete);
    const gateway::ProxyRequest request = gateway::parse_proxy_request(text + "more");
    CHECK(request.endpoint.text() == "a.test:80");
    CHECK(request.early_data == "more");
  }
  for (const std::string& text :
       {"CONNECT a.test HTTP/1.1\r\n\r\n"s, "GET / HTTP/1.1\r\n\r\n"s,
        "GET http://a.test@b.test/ HTTP/1.1\r\n\r\n"s, "\5\1\2"s, "\5\1\0\5\3\0\1\0\0\0\0\0\1"s,
        "GET http://a.test/ HTTP/1.1\r\nA: b\n\nGET http://b.test/\r\n\r\n"s,
        "GET http://a.test/ HTTP/1.1\r\nContent-Length : 1\r\n\r\n"s, "\5\1\0\5\1\0\3\3a\0b\0\x50"s,
        "\x16\3\1"s, std::string(gateway::request_size_limit, 'A')}) {
    CHECK(gateway::parse_proxy_request(text).state == RequestState::malformed);
  }
}

TEST_CASE("a rewritten request keeps an upgrade, and nothing that was for the proxy") {
  const auto rewritten = [](const std::string& fields) {
    return gateway::RequestHead::parse("GET x HTTP/1.1\r\n" + fields + "\r\n\r\n")
        ->rewritten("/", "a.test");
  };
  CHECK(rewritten("host: b.test\r\nProxy-Authorization: x\r\nConnection: keep-alive\r\nA:b") ==
        "GET / HTTP/1.1\r\nHost: a.test\r\nConnection: close\r\nA: b\r\n\r\n");
  CHECK(rewritten("Connection: Upgrade\r\nUpgrade: websocket") ==
        "GET / HTTP/1.1\r\nHost: a.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
}

TEST_CASE("a body ends where every reader would end it") {
  for (const char* fields :
       {"Content-Length: 1\r\nContent-Length: 1", "Content-Length: -1", "Content-Length: 1, 1",
        "Content-Length: 1\r\nTransfer-Encoding: chunked", "Transfer-Encoding: gzip"}) {
    const auto head = gateway::RequestHead::parse("POST / HTTP/1.1\r\n"s + fields + "\r\n\r\n");
    CHECK_FALSE((head && head->body()));
  }

  const std::string chunks = "A;x=y\r\n0123456789\r\n1\r\n\n\r\n0\r\nT: v\r\n\r\n";
  const std::string sent = chunks + "0\r\n\r\n";
  for (std::size_t cut = 0; cut <= sent.size(); ++cut) {
    gateway::Body body = gateway::Body::in_chunks();
    const std::size_t first = body.take(std::string_view(sent).substr(0, cut));
    CHECK(first + body.take(std::string_view(sent).substr(cut)) == chunks.size());
    CHECK(body.is_over());
  }
  for (const std::string& irregular :
       {"1\nxGET"s, "1\r\nxxGET\r\n"s, "\r\nGET"s, "0\r\nGET\r\n\r\n"s, "-1\r\nGET"s,
        "10000000000000001\r\nG"s, "1;" + std::string(gateway::Body::chunk_line_limit, 'a')}) {
    CAPTURE(shorten(irregular));
    gateway::Body body = gateway::Body::in_chunks();
    body.take(irregular, [](std::string_view bytes) { CHECK_FALSE(has_text(bytes, "G")); });
    CHECK(body.is_malformed());
  }
}
