#include "inspector/conversation.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "terms.hpp"

using namespace vaultc;
using namespace std::string_literals;
using Stage = inspector::Conversation::Stage;

namespace {

// Sends each request as soon as it waits.
struct Scene {
  explicit Scene(inspector::Transport transport = inspector::Transport::tls)
      : context{.terms = testing::usual_terms(),
                .stand_ins = testing::stand_ins,
                .transport = transport} {}

  void send_what_waits() {
    while (conversation.stage() == Stage::waiting)
      conversation.send(gateway::Words(conversation.request().credentials.size(), "SECRET"));
  }
  Scene& client(std::string_view bytes) {
    conversation.from_client(bytes);
    send_what_waits();
    return *this;
  }
  Scene& server(std::string_view bytes) {
    conversation.from_server(bytes);
    send_what_waits();
    return *this;
  }

  inspector::Context context;
  std::string to_server;
  std::string to_client;
  int refusals = 0;
  inspector::Conversation conversation{
      context,
      {.to_server = [this](std::string_view bytes) { to_server += bytes; },
       .to_client = [this](std::string_view bytes) { to_client += bytes; },
       .refused = [this](const plan::RequestRefused&) { ++refusals; }}};
};

std::string head(const std::string& line, const std::string& fields = "") {
  return line + " HTTP/1.1\r\nHost: a.test\r\n" + fields + "\r\n";
}

constexpr const char* chunked = "Transfer-Encoding: chunked\r\n";
constexpr const char* fine = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

}  // namespace

TEST_CASE("the secret takes the stand-in's place in headers, and nowhere else") {
  const auto fields = [](const std::string& token) {
    return "Authorization: Basic " + gateway::to_base64("me:" + token) + "\r\nX-Key: " + token +
           "," + token + "\r\nContent-Length: 7\r\n";
  };
  const std::string request = head("POST /STANDIN?STANDIN", fields("STANDIN")) + "STANDIN";
  CHECK(Scene().client(request).to_server ==
        head("POST /STANDIN?STANDIN", fields("SECRET")) + "STANDIN");
  CHECK(Scene(inspector::Transport::plain).client(request).to_server == request);
  const std::string trace = head("TRACE /", "X-Key: STANDIN\r\n");
  CHECK(Scene().client(trace).to_server == trace);
}

TEST_CASE("a request that could be read in two ways reaches nobody") {
  const std::string key = "X-Key: STANDIN\r\n";
  for (const std::string& request : {
           head("POST /", key + "Content-Length: 1\r\nContent-Length: 1\r\n"),
           head("POST /", key + "Content-Length: 1\r\nContent-Length: 2\r\n"),
           head("POST /", key + "Content-Length: 1, 1\r\n"),
           head("POST /", key + "Content-Length: +1\r\n"),
           head("POST /", key + "Content-Length: 9223372036854775808\r\n"),
           head("POST /", key + "Content_Length: 1\r\n"),
           head("POST /", key + "Content-Length: 1\r\n" + chunked),
           head("POST /", key + "Transfer-Encoding: gzip, chunked\r\n"),
           head("POST /", key + "Transfer_Encoding: chunked\r\n"),
           head("POST /", key + "Transfer-Encoding : chunked\r\n"),
           head("GET /", key + "Content-Length: 1\r\n"),
           head("GET /", key + "Host: a.test\r\n"),
           head("GET /", key + "A: b\r\n c\r\n"),
           head("GET /", key + "A: b\rC: d\r\n"),
           head("GET /", key + "A: b\0\r\n"s),
           head("GET /", key + "X-Original-URL: /repos\r\n"),
           head("GET /", key + "A: " + std::string(inspector::request_head_limit, 'a') + "\r\n"),
           head("GET https://b.test/", key),
           head("GET /a/..%2fb", key),
           head("delete /repos", key),
           head("CONNECT b.test:443", key),
           head("GET *", key),
           "GET / HTTP/1.1\r\nHost: b.test\r\n" + key + "\r\n",
           "GET / HTTP/1.1\r\nHost: a.test:444\r\n" + key + "\r\n",
           "GET / HTTP/1.1\r\nHost: a.test@b.test\r\n" + key + "\r\n",
           "GET / HTTP/1.1\r\n" + key + "\r\n",
           "GET / HTTP/1.1\nHost: a.test\n\n"s,
           "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"s,
       }) {
    CAPTURE(shorten(request));
    Scene scene;
    CHECK(scene.client(request + head("GET /")).to_server == "");
    CHECK(scene.to_client.starts_with("HTTP/1.1 400 "));
  }
}

TEST_CASE("a forbidden request is refused by whatever name, and after the answers before it") {
  for (const std::string& request :
       {head("DELETE /repos/a"), head("DELETE https://A.test:443/x/../repos"),
        head("POST /repos/a", "X-HTTP-Method-Override: delete\r\n")}) {
    Scene scene;
    scene.client(head("GET /") + request + head("GET /"));
    CHECK(scene.to_client == "");
    CHECK(scene.server(fine).to_client.starts_with(fine + "HTTP/1.1 403 "s));
    CHECK(has_text(scene.to_client, "forbidden by rules.star:1, no deleting"));
    CHECK(scene.to_server == head("GET /"));
  }
  CHECK(Scene().client(head("DELETE /repos/../a%2Fb?x=/../")).to_server ==
        head("DELETE /a%2Fb?x=/../"));
}

TEST_CASE("a question names the method that a header puts in the request's own place") {
  Scene scene;
  scene.conversation.from_client(head("POST /a", "X-HTTP-Method-Override: put\r\n"));
  CHECK(scene.conversation.request().prompt != nullptr);
  CHECK(scene.conversation.request().text == "PUT /a");
}

TEST_CASE("each kind of response ends where it should, however it is cut up") {
  const std::pair<const char*, const char*> exchanges[] = {
      {"GET /", fine},
      {"GET /", "HTTP/1.1 200\r\nContent-Length: 0\r\n\r\n"},
      {"GET /", "HTTP/1.1 200\nContent-Length: 2\n\nok"},
      {"GET /", "HTTP/1.1 200 OK\r\ncontent-length:\r\n 2\n\r\nok"},
      {"GET /",
       "HTTP/1.1 200 OK\r\nA b : \x01\r\n Content-Length: 9\r\nContent-Length: 2\r\n\r\nok"},
      {"OPTIONS *", fine},
      {"HEAD /", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"},
      {"GET /", "HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n"},
      {"GET /", "HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 204 None\r\n\r\n"},
      {"GET /", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"},
      {"GET /",
       "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\n\r\n\r\n0\r\nT: v\r\n\r\n"}};
  for (const auto& [line, text] : exchanges) {
    const std::string_view response = text;
    for (std::size_t cut = 0; cut < response.size(); ++cut) {
      Scene scene;
      scene.client(head(line) + head("GET /next")).server(response.substr(0, cut));
      REQUIRE(scene.to_server == head(line));
      REQUIRE(scene.server(response.substr(cut)).to_server == head(line) + head("GET /next"));
      REQUIRE(scene.to_client == response);
    }
  }
}

TEST_CASE("a response whose end cannot be found is refused") {
  for (const std::string& response : {"SSH-2.0\r\n"s, "HTTP/1.1 200 OK\nContent-Length : 2\n\n"s,
                                      "HTTP/1.1 200 OK\nContent-Length: 2\n"s + chunked + "\n"})
    CHECK(Scene().client(head("GET /")).server(response).to_client.starts_with("HTTP/1.1 502 "));
}

TEST_CASE("an empty line before a request is passed over") {
  CHECK(Scene().client("\r\n" + head("GET /")).to_server == head("GET /"));
}

TEST_CASE("a request for the whole server is judged as one for its root") {
  Scene scene;
  scene.context.terms.requests[0].pattern = {.methods = {"OPTIONS"}, .path = "/"};
  CHECK(scene.client(head("OPTIONS *")).to_client.starts_with("HTTP/1.1 403 "));
}

TEST_CASE("chunks are written afresh, and a malformed one ends the request") {
  Scene scene;
  scene.client(head("POST /", chunked) + "02;a=b\r\nhi\r\n0\r\nX-Key: STANDIN\r\n\r\n");
  CHECK(scene.to_server == head("POST /", chunked) + "2\r\nhi\r\n0\r\n\r\n");
  Scene broken;
  broken.client(head("POST /", chunked) + "1\r\nab\r\n0\r\n\r\n" + head("GET /"));
  CHECK(broken.to_server == head("POST /", chunked) + "1\r\na\r\n");
  CHECK(broken.to_client.starts_with("HTTP/1.1 400 "));
}

TEST_CASE("a response whose chunks are malformed is cut short, and that is reported") {
  const std::string start = "HTTP/1.1 200 OK\r\n"s + chunked + "\r\n";
  Scene scene;
  scene.client(head("GET /")).server(start + "zz\r\nok\r\n");
  CHECK(scene.conversation.stage() == Stage::over);
  CHECK_FALSE(has_text(scene.to_client, "502"));
  CHECK(scene.refusals == 1);
}

TEST_CASE("a body that the server did not ask for is not sent after its answer") {
  const std::string request = head("POST /", "Expect: 100-continue\r\nContent-Length: 2\r\n");
  CHECK(Scene().client(request).server("HTTP/1.1 100 Go\r\n\r\n").client("hi").to_server ==
        request + "hi");
  CHECK(Scene().client(request).server(fine).client("hi").to_server == request);
}

TEST_CASE("only a WebSocket that the server agreed to passes unread") {
  const std::string upgrade = head("GET /", "Connection: Upgrade\r\nUpgrade: websocket\r\n");
  const std::string switching = "HTTP/1.1 101 Switching\r\n\r\n";
  const std::string hidden = head("DELETE /repos");
  CHECK(Scene().client(upgrade + hidden).server(switching).to_server == upgrade + hidden);
  CHECK(Scene().client(upgrade + hidden).server(fine).to_server == upgrade);
  Scene scene;
  scene.client(head("GET /", "Connection: Upgrade\r\nUpgrade: h2c\r\n") + hidden).server(switching);
  CHECK(scene.to_server == head("GET /"));
  CHECK(scene.to_client.starts_with("HTTP/1.1 502 "));
}
