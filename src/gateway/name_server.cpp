#include "gateway/name_server.hpp"

#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::chrono::seconds stream_idle_time(10);
constexpr std::size_t length_size = 2;
constexpr std::uint16_t usual_port = 443;

}  // namespace

// One TCP connection, on which each message follows its length. Whatever waits on it owns it.
class NameServer::Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(NameServer& server, Descriptor accepted)
      : server_(server), socket_(server.loop_, std::move(accepted)) {}

  void next_query() {
    if (socket_.get() < 0) return;
    if (!deadline_) deadline_ = server_.loop_.after(stream_idle_time, [this] { socket_ = {}; });
    if (received_.size() < length_size || received_.size() < length_size + query_size()) {
      return socket_.when_readable([self = shared_from_this()] {
        if (receive(self->socket_.get(), self->received_)) self->next_query();
      });
    }
    deadline_.reset();
    const std::string query = received_.substr(length_size, query_size());
    received_.erase(0, length_size + query.size());
    server_.answer(query, server_.clients_.behind(socket_.get()),
                   [self = shared_from_this()](const std::string& reply) { self->send(reply); });
  }

 private:
  std::size_t query_size() const { return read_16_bits(received_); }

  // A peer that lets its replies pile up unread loses the connection.
  void send(const std::string& reply) {
    if (!reply.empty() && write_all(socket_.get(), as_16_bits(reply.size()) + reply))
      server_.loop_.post([self = shared_from_this()] { self->next_query(); });
  }

  NameServer& server_;
  Socket socket_;
  Timer deadline_;
  std::string received_;
};

void NameServer::serve_stream(Descriptor accepted) {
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
  const std::optional<Datagram> query = receive_datagram(datagrams_.get());
  if (!query) return datagrams_.when_readable(std::move(again));
  answer(query->bytes, clients_.with_mark(query->mark),
         [this, sender = query->sender](const std::string& reply) {
           if (!reply.empty())
             sendto(datagrams_.get(), reply.data(), reply.size(), 0, sender.get(), sender.size);
         });
  loop_.post(std::move(again));
}

void NameServer::answer(std::string_view query, const ClientRef& asker, const Replied& done) {
  asker_ = asker;
  done(names_.answer(query));
  asker_ = nullptr;
}

bool NameServer::permits(const std::string& name) const {
  for (const auto& [id, client] : clients_.all()) {
    if (client->hosts().may_permit(name)) return true;
  }
  for (const auto& [id, client] : clients_.all()) {
    if (asker_ && client != asker_) continue;
    const access::Ruling ruling = client->hosts().decide({.host = name, .port = usual_port});
    client->report(client->refusal({.host = name}, ruling));
  }
  return false;
}

}  // namespace vaultc::gateway
