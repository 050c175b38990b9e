#ifdef __linux__

#include <future>
#include <thread>

#include "base/diagnostic.hpp"
#include "queries.hpp"
#include "support/host_rules.hpp"
#include "two_networks.hpp"

using namespace vaultc;
using namespace vaultc::testing;
using namespace std::string_literals;
using access::Decision;
using gateway::dns::Outcome;
using gateway::dns::Type;
using Lines = std::vector<std::string>;

namespace {

constexpr std::string_view connected = "HTTP/1.1 200 Connected\r\n\r\n";

bool is_connected(const Descriptor& client) {
  return read_exactly(client, connected.size()) == connected;
}

bool is_forbidden(const Descriptor& client) {
  return read_to_end(client).starts_with("HTTP/1.1 403");
}

std::string ask(const Descriptor& name_server, std::string_view name, Type type) {
  write_all(name_server.get(), query_for(name, type));
  std::string reply;
  gateway::receive(name_server.get(), reply);
  return reply;
}

std::string ask(const TwoNetworks& world, std::uint32_t mark, std::string_view name, Type type) {
  return ask(world.dial(mark, "127.0.0.1", nftables::name_server_port, SOCK_DGRAM), name, type);
}

std::string made_up_address(const TwoNetworks& world, std::string_view name) {
  const std::string reply = ask(world, 0, name, Type::address);
  REQUIRE(outcome_of(reply) == Outcome::found);
  access::Address address = access::Address::from_v4(0);
  std::copy(reply.end() - 4, reply.end(), address.bytes.end() - 4);
  return address.text();
}

plan::HostQuestion next_question(const TwoNetworks& world, gateway::ClientId client) {
  const std::vector<gateway::Event> events = world.await_events();
  REQUIRE(events.size() == 1);
  CHECK(events[0].client == client);
  return std::get<plan::HostQuestion>(events[0].what);
}

}  // namespace

TEST_CASE("each client is judged by its own rules, and a stranger by none") {
  const TwoNetworks world;
  const Descriptor server = TwoNetworks::serve("203.0.113.7", 80);
  world.gateway->admit(1, hosts_of({{"a.test"}}));
  world.gateway->admit(2, hosts_of({{"b.test"}}));
  const std::string address = made_up_address(world, "a.test");

  for (const std::uint32_t mark : {2, 2, 0, 3}) CHECK(was_reset(world.dial(mark, address, 80)));
  CHECK(world.refusals() == Lines{"2 a.test:80: no rule allows it"});
  CHECK_FALSE(is_readable(world.gateway->events_ready(), 0));
  CHECK(world.names_asked().empty());

  const Descriptor client = world.dial(1, address, 80);
  write_all(accept_from(server).get(), "hello");
  CHECK(read_to_end(client) == "hello");
  world.gateway->dismiss(1);
  CHECK(was_reset(world.dial(1, address, 80)));
  CHECK(world.refusals().empty());
}

TEST_CASE("a mark chooses between the host's loopback and the sandbox's") {
  const TwoNetworks world;
  const Descriptor outer = TwoNetworks::serve("127.0.0.1", 8000);
  const Descriptor inner = world.serve_inside(8000);
  world.gateway->admit(1, hosts_of({{"localhost"}}));
  world.gateway->admit(2, hosts_of({}));
  const Descriptor to_host = world.dial(1 | nftables::to_host_mark, "127.0.0.1", 8000);
  write_all(accept_from(outer).get(), "outer");
  CHECK(read_to_end(to_host) == "outer");
  const Descriptor to_sandbox = world.dial(1, "127.0.0.1", 8000);
  write_all(accept_from(inner).get(), "inner");
  CHECK(read_to_end(to_sandbox) == "inner");
  CHECK(was_reset(world.dial(2 | nftables::to_host_mark, "127.0.0.1", 8000)));
}

TEST_CASE("a published port leads inside, also by way of the host") {
  const TwoNetworks world;
  const Descriptor inner = world.serve_inside(8000);
  world.gateway->admit(1, hosts_of({{"localhost"}}));
  world.gateway->publish(8000);
  world.gateway->publish(8000);
  const Descriptor client = world.dial(1 | nftables::to_host_mark, "127.0.0.1", 8000);
  write_all(accept_from(inner).get(), "inner");
  CHECK(read_to_end(client) == "inner");

  const Descriptor taken = TwoNetworks::serve("127.0.0.1", 8001);
  CHECK_THROWS_AS(world.gateway->publish(8001), Error);
}

TEST_CASE("a question is asked once of each client, and its answer is that client's") {
  const TwoNetworks world;
  const Descriptor server = TwoNetworks::serve("203.0.113.7", 80);
  for (const gateway::ClientId id : {1, 2, 3})
    world.gateway->admit(id, hosts_of({{"a.test", Decision::prompt}}));
  const Descriptor first = world.tunnel(1, "a.test:80");
  const plan::HostQuestion question = next_question(world, 1);
  CHECK(wording_of(question) == "let this command connect to a.test:80 (p.star:1)?");
  const Descriptor second = world.tunnel(1, "a.test:80");
  const Descriptor other = world.tunnel(2, "a.test:80");
  const gateway::QuestionId others_question = next_question(world, 2).id;
  CHECK(world.names_asked().empty());

  world.gateway->answer(question.id, true);
  world.gateway->answer(question.id, false);
  world.gateway->answer(others_question, false);
  CHECK(is_connected(first));
  CHECK(is_connected(second));
  CHECK(is_forbidden(other));
  CHECK(world.refusals() == Lines{"2 a.test:80: it needs approval, which was not given"});

  const Descriptor unanswered = world.tunnel(3, "a.test:80");
  const gateway::QuestionId too_late = next_question(world, 3).id;
  world.gateway->dismiss(3);
  world.gateway->answer(too_late, true);
  CHECK(is_forbidden(unanswered));
}

TEST_CASE("only the addresses that pass are dialled") {
  const TwoNetworks world;
  const Descriptor shut = TwoNetworks::serve("198.51.100.7", 80);
  const Descriptor open = TwoNetworks::serve("203.0.113.7", 80);
  world.gateway->admit(1, hosts_of({{"*.test"}, {"198.51.100.0/24", Decision::forbidden}}));
  CHECK(is_connected(world.tunnel(1, "two.test:80")));
  CHECK_FALSE(is_readable(shut.get(), 0));

  world.gateway->admit(1, hosts_of({{"*.test"}, {"203.0.113.0/24", Decision::prompt}}));
  const Descriptor client = world.tunnel(1, "a.test:80");
  const plan::HostQuestion question = next_question(world, 1);
  CHECK(has_text(wording_of(question), "a.test at 203.0.113.7:80 (p.star:2)"));
  world.gateway->answer(question.id, false);
  CHECK(is_forbidden(client));
}

TEST_CASE("a proxy is not given a name that has a forbidden address") {
  const TwoNetworks world({"HTTPS_PROXY=127.0.0.1"});
  const Descriptor proxy = TwoNetworks::serve("127.0.0.1", 1080);
  world.gateway->admit(1, hosts_of({{"*.test"}, {"198.51.100.0/24", Decision::forbidden}}));
  CHECK(is_forbidden(world.tunnel(1, "two.test:443")));
  CHECK(world.refusals() == Lines{"1 two.test:443: it leads to the address 198.51.100.7, and it "
                                  "is forbidden by p.star:2"});
  CHECK_FALSE(is_readable(proxy.get(), 0));

  const Descriptor client = world.tunnel(1, "a.test:443");
  const Descriptor peer = accept_from(proxy);
  write_all(peer.get(), "HTTP/1.1 407 Who\r\n\r\n");
  CHECK(read_to_end(client).starts_with("HTTP/1.1 502"));
  CHECK(world.refusals() ==
        Lines{"1 a.test:443: it needs your proxy, and the one in HTTPS_PROXY answered 407"});
}

TEST_CASE("a proxy sees the one plain request that was judged") {
  const TwoNetworks world({"http_proxy=http://127.0.0.1:3128"});
  const Descriptor proxy = TwoNetworks::serve("127.0.0.1", 3128);
  world.gateway->admit(1, hosts_of({{"a.test"}}));
  const std::string address = made_up_address(world, "a.test");
  for (const auto& [framing, body] : {std::pair{"Content-Length: 2", "hi"},
                                      {"Transfer-Encoding: chunked", "2\r\nhi\r\n0\r\n\r\n"}}) {
    const std::string rest = framing + "\r\n\r\n"s + body;
    const Descriptor client = world.dial(1, address, 80);
    write_all(client.get(), "POST /x HTTP/1.1\r\nHost: b.test\r\n" + rest +
                                "GET http://b.test/ HTTP/1.1\r\n\r\n");
    const Descriptor peer = accept_from(proxy);
    write_all(client.get(), "GET http://b.test/ HTTP/1.1\r\n\r\n");
    shutdown(client.get(), SHUT_WR);
    CHECK(read_to_end(peer) ==
          "POST http://a.test/x HTTP/1.1\r\nHost: a.test\r\nConnection: close\r\n" + rest);
  }
}

TEST_CASE("a server may speak first, though plain HTTP is listened for") {
  const TwoNetworks world({"http_proxy=http://127.0.0.1:3128"});
  const Descriptor server = TwoNetworks::serve("203.0.113.7", 25);
  world.gateway->admit(1, hosts_of({{"203.0.113.7"}}));
  const Descriptor client = world.dial(1, "203.0.113.7", 25);
  const Descriptor peer = accept_from(server);
  write_all(peer.get(), "220");
  CHECK(read_exactly(client, 3) == "220");
  write_all(client.get(), "QUIT");
  CHECK(read_exactly(peer, 4) == "QUIT");
}

TEST_CASE("a SOCKS client is told why it failed") {
  const TwoNetworks world;
  world.gateway->admit(1, hosts_of({{"a.test"}}));
  const auto reply_to = [&](const std::string& request) {
    return read_to_end(world.send_to_proxy(1, request)).substr(0, 4);
  };
  CHECK(reply_to("\5\1\2") == "\5\xFF");
  CHECK(reply_to("\5\1\0\5\1\0\3\6b.test\0\x50"s) == "\5\0\5\2"s);    // not allowed
  CHECK(reply_to("\5\1\0\5\1\0\3\6a.test\0\x50"s) == "\5\0\5\5"s);    // connection refused
  CHECK(reply_to("\5\1\0\5\2\0\3\6a.test\0\x50"s) == "\5\0\5\7"s);    // no such command
  CHECK(reply_to("\5\1\0\5\1\0\2\6a.test\0\x50"s) == "\5\0\5\x08"s);  // no such type of address
}

TEST_CASE("records are fetched only for a known client that may reach the name") {
  const TwoNetworks world;
  world.gateway->admit(1, hosts_of({{"a.test", Decision::allow, 27017},
                                    {"*.wide.test"},
                                    {"bad.wide.test", Decision::forbidden},
                                    {"ask.test", Decision::prompt}}));
  world.gateway->admit(2, hosts_of({}));
  CHECK(outcome_of(ask(world, 0, "a.test", Type::text)) == Outcome::refused);
  CHECK(outcome_of(ask(world, 2, "a.test", Type::text)) == Outcome::refused);
  for (const char* name : {"b.test", "_x._tcp.b.test", "data.a.test", "_x._data.a.test", "ask.test",
                           "_more-than-a-service._tcp.a.test", "_x._tcp.bad.wide.test"})
    CHECK(outcome_of(ask(world, 1, name, Type::service)) != Outcome::found);
  CHECK(world.names_asked().empty());

  const Lines allowed = {"a.test", "_mongodb._tcp.a.test", "_x._tcp.wide.test"};
  for (const std::string& name : allowed)
    CHECK(ask(world, 1, name, Type::text).ends_with("record"));
  CHECK(world.names_asked() == allowed);

  const Descriptor stream = world.dial(1, "127.0.0.1", nftables::name_server_port);
  const std::string query = query_for("a.test", Type::text);
  const std::string framed = gateway::as_16_bits(query.size()) + query;
  write_all(stream.get(), framed + framed);
  for (int replies = 0; replies < 2; ++replies)
    CHECK(read_exactly(stream, gateway::read_16_bits(read_exactly(stream, 2))).ends_with("record"));
}

TEST_CASE("a refused name is reported to its asker, or to all if that is unknown") {
  const TwoNetworks world;
  world.gateway->admit(1, hosts_of({}));
  world.gateway->admit(2, hosts_of({}));
  CHECK(outcome_of(ask(world, 2, "a.test", Type::address)) == Outcome::no_such_name);
  CHECK(world.refusals() == Lines{"2 a.test: no rule allows it"});
  ask(world, 0, "b.test", Type::address);
  CHECK(world.refusals() == Lines{"1 b.test: no rule allows it", "2 b.test: no rule allows it"});
}

TEST_CASE("every refusal is reported up to the limit, and then that it is reached") {
  const TwoNetworks world;
  world.gateway->admit(1, hosts_of({}));
  const Descriptor name_server = world.dial(1, "127.0.0.1", nftables::name_server_port, SOCK_DGRAM);
  for (std::size_t count = 0; count < plan::host_report_limit + 5; ++count)
    ask(name_server, "n" + std::to_string(count) + ".test", Type::address);
  const Lines reported = world.refusals();
  CHECK(reported.size() == plan::host_report_limit + 1);
  CHECK(reported.back() == "1 more hosts: only the first 10000 are reported");
}

TEST_CASE("relays carry on while other clients come and go, and those leave nothing behind") {
  const TwoNetworks world;
  const Descriptor server = TwoNetworks::serve("203.0.113.7", 80);
  world.gateway->admit(1, hosts_of({{"a.test"}}));
  const Descriptor client = world.tunnel(1, "a.test:80");
  const Descriptor peer = accept_from(server);
  std::string data(8 << 20, '\0');
  for (std::size_t at = 0; at < data.size(); ++at) data[at] = static_cast<char>(at % 251);
  auto sent = std::async(std::launch::async, [&] { return write_all(client.get(), data); });
  auto arrived = std::async(std::launch::async, [&] { return read_exactly(peer, data.size()); });

  const std::ptrdiff_t descriptors_before = open_descriptors();
  constexpr gateway::ClientId visitors = 50;
  {
    std::vector<Descriptor> never_closed;
    for (gateway::ClientId id = 2; id < 2 + visitors; ++id) {
      world.gateway->admit(id, hosts_of({{"*.test"}}));
      never_closed.push_back(world.tunnel(id, "n" + std::to_string(id) + ".test:80"));
      never_closed.push_back(accept_from(server));
      world.gateway->dismiss(id);
    }
    CHECK(was_reset(never_closed.back()));
    world.gateway->dismiss(2);  // by its return, the gateway has finished cutting
    constexpr std::ptrdiff_t spare_pipe_ends = 16;
    CHECK(open_descriptors() <= descriptors_before + std::ssize(never_closed) + spare_pipe_ends);
  }
  CHECK(sent.get());
  CHECK((arrived.get() == data));
}

TEST_CASE("what a command sent last gets out, and its last refusal is told") {
  const TwoNetworks world;
  const Descriptor server = TwoNetworks::serve("203.0.113.7", 80);
  world.gateway->admit(1, hosts_of({{"203.0.113.7"}}));
  write_all(world.dial(1, "203.0.113.7", 80).get(), "last words");
  world.dial(1, "198.51.100.7", 80);
  SUBCASE("when it is dismissed") { world.gateway->dismiss(1); }
  SUBCASE("when the gateway finishes") { world.gateway->finish(); }
  CHECK(world.refusals() == Lines{"1 198.51.100.7:80: no rule allows it"});
  CHECK(read_to_end(accept_from(server)) == "last words");
}

#endif
