#pragma once

// Messages between the gateway and `vault-gateway`, over a Unix stream socket. Each is a list of
// strings, and may bring descriptors. Unlike `exec::Channel` it never waits, since both ends serve
// many connections on one thread.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "gateway/loop.hpp"

namespace vaultc::gateway {

using Words = std::vector<std::string>;

class Wire {
 public:
  static constexpr std::size_t message_size_limit = 64 << 20;

  Wire(Loop& loop, Descriptor socket) : socket_(loop, std::move(socket)) {}
  Wire(const Wire&) = delete;

  // A copy of `descriptor` arrives no later than the words.
  void send(const Words& words, int descriptor = -1);
  // Nothing unless a whole one has arrived.
  std::optional<Words> receive();
  // The oldest that has arrived; invalid if there is none.
  Descriptor take_descriptor();
  // The other end has gone, or made no sense.
  bool is_closed() const { return is_closed_; }
  void when_readable(Task task) { socket_.when_readable(std::move(task)); }

 private:
  void flush();

  Socket socket_;
  std::string outgoing_;
  std::vector<Descriptor> outgoing_descriptors_;
  std::string incoming_;
  std::deque<Descriptor> incoming_descriptors_;
  bool is_closed_ = false;
};

}  // namespace vaultc::gateway
