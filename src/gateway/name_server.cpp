#include "gateway/name_server.hpp"

#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::chrono::seconds stream_idle_time(10);
constexpr std::size_t length_size = 2;
constexpr long stream_count_limit = 256;
constexpr std::size_t fetch_limit = 256;
constexpr std::uint32_t made_up_lifetime_seconds = 3600;

// Programs ask these of their own accord, and no rule could make one work.
bool is_reverse_lookup(const std::string& name) {
  return name.ends_with(".in-addr.arpa") || name.ends_with(".ip6.arpa");
}

}  // namespace

// One TCP connection, on which each message follows its length. Whatever waits on it owns it.
class NameServer::Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(NameServer& server, Descriptor accepted)
      : server_(server),
        ticket_(server.stream_ticket_),
        socket_(server.loop_, std::move(accepted)) {}

  void next_query() {
    if (socket_.get() < 0) return;
    if (!deadline_) deadline_ = server_.loop_.after(stream_idle_time, [this] { socket_ = {}; });
    if (received_.size() < length_size || received_.size() < length_size + query_size()) {
      return socket_.when_readable([self = shared_from_this()] {
        if (receive(self->socket_.get(), self->received_)) self->next_query();
      });
    }
    deadline_.reset();
    const std::optional<dns::Query> query =
        dns::parse_query(received_.substr(length_size, query_size()));
    received_.erase(0, length_size + query_size());
    if (!query) return;
    server_.answer(*query, server_.clients_.behind(socket_.get()),
                   [self = shared_from_this(), query = *query](const dns::Answer& found) {
                     self->send(reply_to(query, found, dns::Transport::stream));
                   });
  }

 private:
  std::size_t query_size() const { return read_16_bits(received_); }

  // A peer that lets its replies pile up unread loses the connection.
  void send(const std::string& reply) {
    if (write_all(socket_.get(), as_16_bits(reply.size()) + reply))
      server_.loop_.post([self = shared_from_this()] { self->next_query(); });
  }

  NameServer& server_;
  std::shared_ptr<void> ticket_;
  Socket socket_;
  Timer deadline_;
  std::string received_;
};

void NameServer::serve_stream(Descriptor accepted) {
  if (stream_ticket_.use_count() > stream_count_limit) return;
  std::make_shared<Stream>(*this, std::move(accepted))->next_query();
}

void NameServer::serve_datagrams(Descriptor socket) {
  if (clients_.are_marked()) ask_for_marks(socket.get());
  datagrams_ = Socket(loop_, std::move(socket));
  read_datagram();
}

void NameServer::read_datagram() {
  if (datagrams_.get() < 0) return;
  Task again = [this] { read_datagram(); };
  const std::optional<Datagram> datagram = receive_datagram(datagrams_.get());
  if (!datagram) return datagrams_.when_readable(std::move(again));
  loop_.post(std::move(again));
  const std::optional<dns::Query> query = dns::parse_query(datagram->bytes);
  if (!query) return;
  answer(*query, clients_.with_mark(datagram->mark),
         [this, query = *query, sender = datagram->sender](const dns::Answer& found) {
           const std::string reply = reply_to(query, found, dns::Transport::datagram);
           sendto(datagrams_.get(), reply.data(), reply.size(), 0, sender.get(), sender.size);
         });
}

void NameServer::answer(const dns::Query& query, const ClientRef& asker, const Answered& done) {
  if (query.fault) return done({.outcome = *query.fault});
  if (!query.name || is_reverse_lookup(*query.name))
    return done({.outcome = dns::Outcome::no_such_name});
  const std::string& name = *query.name;
  const bool wants_records = query.type == dns::Type::service || query.type == dns::Type::text;
  if (wants_records && asker && asker->may_fetch_records(name))
    return fetch(name, query.type, done);

  const std::string host = wants_records ? dns::host_of_service(name).value_or(name) : name;
  if (!is_open_to_some_client(host)) {
    report_refused(host, asker);
    return done({.outcome = dns::Outcome::no_such_name});
  }
  if (wants_records) {
    if (asker) asker->report_name(asker->may_fetch_records(host) ? name : host);
    return done({.outcome = dns::Outcome::refused});
  }
  // One family is enough: the gateway reaches the host by either.
  done(query.type == dns::Type::address ? made_up_address(name) : dns::Answer{});
}

dns::Answer NameServer::made_up_address(const std::string& name) {
  const std::optional<access::Address> address = addresses_.address_of(name);
  if (!address) return {.outcome = dns::Outcome::failed};
  return {.records = {
              {.seconds_to_live = made_up_lifetime_seconds, .data = as_32_bits(address->v4())}}};
}

void NameServer::fetch(const std::string& name, dns::Type type, const Answered& done) {
  if (fetches_.size() == fetch_limit) return done({.outcome = dns::Outcome::failed});
  // `done` may own a socket, so it stays on this thread.
  const auto waiting = fetches_.insert(fetches_.end(), done);
  loop_.offload([this, waiting, fetch_records = outside_.fetch_records, name, type] {
    return [this, waiting, found = fetch_records(name, type)] {
      (*waiting)(found);
      fetches_.erase(waiting);
    };
  });
}

bool NameServer::is_open_to_some_client(const std::string& name) const {
  return std::ranges::any_of(
      clients_.all(), [&](const auto& entry) { return entry.second->hosts().may_permit(name); });
}

// Where the asker is not known all are told, since it is true of each that it may not go there.
void NameServer::report_refused(const std::string& name, const ClientRef& asker) const {
  if (asker) return asker->report_name(name);
  for (const auto& [id, client] : clients_.all()) client->report_name(name);
}

}  // namespace vaultc::gateway
