// A connection learns where it is to go, is admitted, dials each address in turn, asks the user's
// proxy for a tunnel if there is one, and relays. Each step waits on a socket and holds the
// connection meanwhile; closing the sockets therefore ends it, at any step.
//
// A redirected connection does not say what it speaks, yet plain HTTP has a proxy of its own and
// goes there without a tunnel. Where that matters, the client's first bytes are awaited.

#include "gateway/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cerrno>

#include "base/format.hpp"
#include "base/text.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::chrono::seconds request_time(30);
constexpr std::chrono::seconds time_for_one_address(3);  // where there is another to try
// The delay for a protocol in which the server speaks first. None does on port 80.
constexpr std::chrono::milliseconds time_for_first_bytes(500);
constexpr std::chrono::seconds time_to_read_failure(2);

Failure failure_of(int error) {
  switch (error) {
    case ECONNREFUSED: return Failure::connection_refused;
    case ENETUNREACH: return Failure::network_unreachable;
    case EHOSTUNREACH: return Failure::host_unreachable;
    case ETIMEDOUT: return Failure::timed_out;
    default: return Failure::general;
  }
}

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
  const Proxy* plain = exchange_.config.outside.upstream.proxy_for(target, Traffic::plain_http);
  if (plain == nullptr || target.port == https_port ||
      owner_->hosts().decide(target).decision == access::Decision::forbidden)
    return admit();
  is_listening_ = true;
  deadline_ = exchange_.loop.after(target.port == http_port ? request_time : time_for_first_bytes,
                                   [this] { shared_from_this()->stop_listening(); });
  listen_for_http();
}

void Connection::listen_for_http() {
  if (!is_listening_) return;
  const bool may_get_more = receive(client_.get(), received_) && may_start_request(received_) &&
                            !has_text(received_, end_of_head) &&
                            received_.size() < request_size_limit;
  if (!may_get_more) return stop_listening();
  client_.when_readable([self = shared_from_this()] { self->listen_for_http(); });
}

void Connection::stop_listening() {
  is_listening_ = false;
  deadline_.reset();
  request_.plain = parse_plain_request(received_, request_.endpoint);
  if (request_.plain) received_.erase(0, received_.find(end_of_head) + end_of_head.size());
  request_.early_data = std::exchange(received_, {});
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
  if (owner_.get() == &client) abandon();
}

bool Connection::is_inspected() const {
  return owner_ && owner_->hosts().inspects(request_.endpoint);
}

void Connection::abandon() {
  inspector_.reset();
  client_.reset();
  // The server must not take part of what was sent for the whole.
  if (is_sending_) server_.reset();
  server_ = {};
  stop_sending();
  deadline_.reset();
}

void Connection::read_request() {
  if (!receive(client_.get(), received_)) return;
  const bool had_greeted = request_.has_greeted;
  request_ = parse_proxy_request(received_);
  if (request_.has_greeted && !had_greeted) write_all(client_.get(), socks_greeting());
  if (request_.state == ProxyRequest::State::incomplete)
    return client_.when_readable([self = shared_from_this()] { self->read_request(); });
  deadline_.reset();
  received_.clear();
  if (request_.state == ProxyRequest::State::complete) return admit();
  route_ = {.failure = request_.failure, .reason = "this is not a proxy request"};
  fail();
}

void Connection::admit() {
  if (owner_->inspector_door() < 0 && is_inspected() &&
      owner_->hosts().decide(request_.endpoint).decision != access::Decision::forbidden)
    return fail_uninspected("vault-gateway does not run here");
  const Proxy* proxy = exchange_.config.outside.upstream.proxy_for(
      request_.endpoint, request_.plain ? Traffic::plain_http : Traffic::other);
  exchange_.admission.route(owner_, request_.endpoint, proxy,
                            [self = shared_from_this()](Route route) {
                              self->route_ = std::move(route);
                              self->connect_next();
                            });
}

void Connection::fail_through_proxy(const std::string& fault) {
  route_ = blame_proxy(*owner_, request_.endpoint,
                       format_text("the one in {} {}", route_.proxy->variable, fault));
  fail();
}

void Connection::fail() {
  if (inspector_) return abandon();
  deadline_.reset();
  server_ = {};
  stop_sending();
  const std::string reply = failure_reply(request_.protocol, route_.failure, route_.reason);
  if (reply.empty() || !write_all(client_.get(), reply)) return client_.reset();
  // Closing with input unread would reset the connection, and might lose the reply.
  shutdown(client_.get(), SHUT_WR);
  deadline_ = exchange_.loop.after(time_to_read_failure, [this] { client_ = {}; });
  discard_input();
}

void Connection::discard_input() {
  std::string unwanted;
  if (receive(client_.get(), unwanted))
    client_.when_readable([self = shared_from_this()] { self->discard_input(); });
}

void Connection::give_up_address(int error) {
  // A server that refused was reached, which says more than another address's being out of reach.
  if (route_.failure != Failure::connection_refused) route_.failure = failure_of(error);
  connect_next();
}

void Connection::connect_next() {
  deadline_.reset();
  if (client_.get() < 0 && !inspector_) return;
  if (route_.addresses.empty())
    return route_.proxy == nullptr ? fail() : fail_through_proxy("cannot be reached");
  const SocketAddress where = SocketAddress::of(
      route_.addresses.front(),
      route_.proxy != nullptr ? route_.proxy->endpoint.port : request_.endpoint.port);
  route_.addresses.erase(route_.addresses.begin());
  const int family = where.storage.ss_family;
  Descriptor made = is_inward_ ? exchange_.config.inner_socket(family)
                               : Descriptor(socket(family, SOCK_STREAM, 0));
  if (!made) return give_up_address(errno);
  server_ = Socket(exchange_.loop, std::move(made));
  if (connect(server_.get(), where.get(), where.size) != 0 && errno != EINPROGRESS)
    return give_up_address(errno);

  deadline_ = exchange_.loop.after(route_.addresses.empty() ? request_time : time_for_one_address,
                                   [this] { shared_from_this()->give_up_address(ETIMEDOUT); });
  server_.when_writable([this, self = shared_from_this()] {
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(server_.get(), SOL_SOCKET, SO_ERROR, &error, &size) != 0) error = errno;
    if (error != 0) return give_up_address(error);
    greet_server();
  });
}

void Connection::greet_server() {
  const std::optional<PlainRequest>& plain = request_.plain;
  const bool may_go_untunnelled = plain && route_.proxy != nullptr &&
                                  route_.proxy->kind == Proxy::Kind::http &&
                                  !plain->head.wants_upgrade() && !is_inspected();
  if (std::optional<Body> body = may_go_untunnelled ? plain->head.body() : std::nullopt) {
    // The host as it was judged, whatever the client wrote.
    const std::string authority = http_authority(route_.target);
    outward_.send_first(plain->head.rewritten("http://" + authority + plain->path, authority,
                                              route_.proxy->authorization_field()));
    outward_.limit_to(std::move(*body), request_.early_data);
    return relay();
  }

  if (!is_inspected()) {
    // This server was admitted, and may be sent anything.
    if (plain) outward_.send_first(plain->head.rewritten(plain->path, plain->authority));
    outward_.send_first(request_.early_data);
  }
  if (route_.proxy == nullptr) return relay();
  deadline_ = exchange_.loop.after(
      request_time, [this] { shared_from_this()->fail_through_proxy("did not answer"); });
  follow(tunnel_.emplace(*route_.proxy, route_.target).start());
}

void Connection::follow(const TunnelRequest::Step& step) {
  if (step.state == TunnelRequest::Step::State::open) return relay();
  if (step.state == TunnelRequest::Step::State::failed) return fail_through_proxy(step.fault);
  if (!write_all(server_.get(), step.to_send)) return fail_through_proxy("hung up");
  server_.when_readable([this, self = shared_from_this()] {
    if (!receive(server_.get(), received_)) return fail_through_proxy("hung up");
    follow(tunnel_.value().advance(received_));
  });
}

void Connection::relay() {
  deadline_.reset();
  const int yes = 1;
  for (const Socket* socket : {&client_, &server_})
    setsockopt(socket->get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  if (is_inspected()) return hand_over();
  inward_.send_first(success_reply(request_.protocol) + std::exchange(received_, {}));
  request_ = {};
  pump(Direction::outward);
  pump(Direction::inward);
}

void Connection::pump(Direction direction) {
  const bool outward = direction == Direction::outward;
  Socket& from = outward ? client_ : server_;
  Socket& to = outward ? server_ : client_;
  if (from.get() < 0) return;
  Task again = [self = shared_from_this(), direction] { self->pump(direction); };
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
