#include "gateway/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cerrno>

#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::chrono::seconds request_time(30);
constexpr std::chrono::seconds time_for_one_address(3);  // where there is another to try

}  // namespace

Connection::Connection(Exchange& exchange, Descriptor accepted, ClientRef owner)
    : exchange_(exchange), owner_(std::move(owner)), client_(exchange.loop, std::move(accepted)) {
  exchange_.connections.insert(this);
  ++exchange_.sending;
}

Connection::~Connection() {
  exchange_.connections.erase(this);
  stop_sending();
}

void Connection::stop_sending() {
  if (std::exchange(is_sending_, false)) --exchange_.sending;
}

void Connection::start_proxied() {
  deadline_ = exchange_.loop.after(request_time, [this] { client_.reset(); });
  read_request();
}

void Connection::start_redirected(const access::Endpoint& target) {
  request_.endpoint = target;
  admit();
}

void Connection::start_published(std::uint16_t port) {
  stop_sending();
  is_inward_ = true;
  request_.endpoint.port = port;
  route_.addresses = {loopback_v4, loopback_v6};
  connect_next();
}

void Connection::cut_if_from(const Client& client) {
  if (owner_.get() != &client) return;
  deadline_.reset();
  client_.reset();
  // The server must not take part of what was sent for the whole.
  if (is_sending_) server_.reset();
  server_ = {};
  stop_sending();
}

void Connection::read_request() {
  if (!receive(client_.get(), received_)) return;
  const bool had_greeted = request_.has_greeted;
  request_ = parse_proxy_request(received_);
  if (request_.has_greeted && !had_greeted) write_all(client_.get(), socks_greeting);
  if (request_.state == ProxyRequest::State::incomplete)
    return client_.when_readable([self = shared_from_this()] { self->read_request(); });
  deadline_.reset();
  received_.clear();
  if (request_.state == ProxyRequest::State::complete) return admit();
  route_ = {.is_refused = true, .reason = "this is not a proxy request"};
  fail();
}

void Connection::admit() {
  exchange_.admission.route(owner_, request_.endpoint, [self = shared_from_this()](Route route) {
    self->route_ = std::move(route);
    self->connect_next();
  });
}

void Connection::fail() {
  const std::string reply = failure_reply(request_.protocol, route_.is_refused, route_.reason);
  if (reply.empty() || !write_all(client_.get(), reply)) client_.reset();
  server_ = {};
}

void Connection::connect_next() {
  deadline_.reset();
  if (route_.addresses.empty() || client_.get() < 0) return fail();
  SocketAddress where = SocketAddress::of(
      route_.addresses.front(),
      route_.proxy != nullptr ? route_.proxy->endpoint.port : request_.endpoint.port);
  route_.addresses.erase(route_.addresses.begin());
  const int family = where.storage.ss_family;
  Descriptor made = is_inward_ ? exchange_.config.inner_socket(family)
                               : Descriptor(socket(family, SOCK_STREAM, 0));
  if (!made) return connect_next();
  server_ = Socket(exchange_.loop, std::move(made));
  if (connect(server_.get(), where.get(), where.size) != 0 && errno != EINPROGRESS)
    return connect_next();

  deadline_ = exchange_.loop.after(route_.addresses.empty() ? request_time : time_for_one_address,
                                   [this] { shared_from_this()->connect_next(); });
  server_.when_writable([this, self = shared_from_this()] {
    int failure = 0;
    socklen_t size = sizeof failure;
    if (getsockopt(server_.get(), SOL_SOCKET, SO_ERROR, &failure, &size) != 0 || failure != 0)
      return connect_next();
    if (route_.proxy == nullptr) return relay();
    received_.clear();
    write_all(server_.get(), route_.proxy->connect_request(request_.endpoint)) ? await_tunnel()
                                                                               : fail();
  });
}

void Connection::await_tunnel() {
  if (!receive(server_.get(), received_) || received_.size() > request_size_limit) return fail();
  const std::size_t end = received_.find("\r\n\r\n");
  if (end == std::string::npos)
    return server_.when_readable([self = shared_from_this()] { self->await_tunnel(); });
  if (!received_.starts_with("HTTP/1.") || end < 12 || received_[9] != '2') return fail();
  received_.erase(0, end + 4);
  relay();
}

void Connection::relay() {
  deadline_.reset();
  const int yes = 1;
  for (const Socket* socket : {&client_, &server_})
    setsockopt(socket->get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  inward_.send_first(success_reply(request_.protocol) + std::exchange(received_, {}));
  outward_.send_first(std::exchange(request_.forward, {}));
  pump(true);
  pump(false);
}

void Connection::pump(bool outward) {
  Socket& from = outward ? client_ : server_;
  Socket& to = outward ? server_ : client_;
  if (from.get() < 0) return;
  Task again = [self = shared_from_this(), outward] { self->pump(outward); };
  switch ((outward ? outward_ : inward_).run(from.get(), to.get(), exchange_.spares)) {
    case Pump::Need::input: return from.when_readable(std::move(again));
    case Pump::Need::room: return to.when_writable(std::move(again));
    case Pump::Need::another_turn: return exchange_.loop.post(std::move(again));
    case Pump::Need::reset:
      client_.reset();
      server_.reset();
      return stop_sending();
    case Pump::Need::nothing:
      if (outward) stop_sending();
  }
}

}  // namespace vaultc::gateway
