#pragma once

#include <memory>
#include <set>

#include "gateway/admission.hpp"
#include "gateway/proxy_request.hpp"
#include "gateway/pump.hpp"
#include "gateway/tunnel.hpp"

namespace vaultc::gateway {

class Connection;

// What all connections share.
struct Exchange {
  explicit Exchange(const Config& its_config)
      : config(its_config), admission(loop, config.outside) {}

  const Config& config;
  std::set<Connection*> connections;
  std::size_t sending = 0;  // connections whose client has not been read to its end
  Pump::Spares spares;
  Loop loop;
  Admission admission;
};

// One client, from its first byte to the end of both directions. Whatever waits on it owns it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // A connection to a published port has no `owner`.
  Connection(Exchange& exchange, Descriptor accepted, ClientRef owner);
  ~Connection();

  void start_proxied();
  void start_redirected(const access::Endpoint& target);
  // From the host to a port inside the sandbox.
  void start_published(std::uint16_t port);
  void cut_if_from(const Client& client);

 private:
  enum class Direction : std::uint8_t { outward, inward };

  void read_request();
  void listen_for_http();
  void stop_listening();
  void admit();
  void connect_next();
  void give_up_address(int error);
  void greet_server();
  void follow(const TunnelRequest::Step& step);
  void relay();
  void pump(Direction direction);
  void fail_through_proxy(const std::string& fault);
  void fail();
  void discard_input();
  void stop_sending();
  void abandon();

  // These are in handover.cpp, but for the first.
  bool is_inspected() const;
  void hand_over();
  void give_server_away();
  void fail_uninspected(const std::string& why);
  void attend_to_inspector();
  void obey_inspector(const Words& words);

  Exchange& exchange_;
  ClientRef owner_;
  Socket client_;
  Socket server_;
  Timer deadline_;
  std::string received_;
  ProxyRequest request_;
  Route route_;
  std::optional<TunnelRequest> tunnel_;
  std::unique_ptr<Wire> inspector_;  // which has the sockets from then on
  bool is_dialling_again_ = false;
  bool is_listening_ = false;
  bool is_inward_ = false;
  bool is_sending_ = true;
  Pump outward_;
  Pump inward_;
};

}  // namespace vaultc::gateway
