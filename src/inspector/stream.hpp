#pragma once

// One side of a connection: a socket, with or without TLS. Nothing here waits.
//
// OpenSSL would make a system call for each record of 16 KiB. So it writes to a buffer here, which
// goes out in one piece, and it is not let read a socket that is known to be empty.

#include <span>
#include <string>

#include "gateway/loop.hpp"
#include "inspector/openssl.hpp"

namespace vaultc::inspector {

class Stream {
 public:
  enum class Input : std::uint8_t {
    open,
    ended,   // in good order
    cut,     // it ended, but TLS did not say so
    broken,  // a reset, or a failure of TLS
  };

  // `received` came from the socket already.
  Stream(gateway::Loop& loop, Descriptor socket, std::string received = {});
  Stream(const Stream&) = delete;

  // Leaves it to be read.
  std::optional<char> first_byte();
  void start_tls(Owned<SSL> tls);
  // Takes the handshake further. True once it is complete, and where there is no TLS.
  bool is_ready();
  // Why TLS failed, in OpenSSL's words; empty if it has not.
  const std::string& fault() const { return fault_; }
  bool found_no_common_protocol() const { return found_no_common_protocol_; }

  // What has arrived, as far as it fits.
  std::string_view read(std::span<char> room);
  Input input() const { return input_; }

  // What is written to a peer that has gone is dropped.
  void write(std::string_view bytes);
  // True if anything went.
  bool flush();
  bool has_backlog() const { return sent_ < outgoing_.size(); }
  bool is_deaf() const { return is_deaf_; }
  // After what has been written. Unless it is `in_good_order`, the peer sees TLS cut short.
  void end_output(bool in_good_order);
  // So that the peer does not take a part for the whole.
  void reset() { socket_.reset(); }

  // Calls `task` when there may be more to read, if that is wanted, or room for the backlog.
  void await(bool wants_input, const gateway::Task& task);

 private:
  static const BIO_METHOD* method();
  // These two give 0 if there is nothing now.
  std::size_t read_raw(std::span<char> room);
  std::size_t read_tls(std::span<char> room);
  void note_failure(int result);

  gateway::Socket socket_;
  Owned<SSL> tls_;
  std::string received_;
  std::string outgoing_;
  std::size_t sent_ = 0;  // of `outgoing_`
  std::string fault_;
  Input input_ = Input::open;
  Input raw_input_ = Input::open;
  bool found_no_common_protocol_ = false;
  bool may_have_input_ = true;
  bool is_deaf_ = false;
  bool has_ended_output_ = false;
  bool must_shut_down_ = false;
  bool awaits_input_ = false;
  bool awaits_room_ = false;
};

}  // namespace vaultc::inspector
