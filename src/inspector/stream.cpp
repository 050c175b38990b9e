#include "inspector/stream.hpp"

#include <openssl/err.h>
#include <unistd.h>

#include <array>

#include "gateway/sockets.hpp"

namespace vaultc::inspector {

Stream::Stream(gateway::Loop& loop, Descriptor socket, std::string received)
    : socket_(loop, std::move(socket)), received_(std::move(received)) {}

const BIO_METHOD* Stream::method() {
  static const BIO_METHOD* const made = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "stream");
    require(method != nullptr);
    BIO_meth_set_read(method, [](BIO* bio, char* room, int size) {
      Stream& stream = *static_cast<Stream*>(BIO_get_data(bio));
      const std::size_t got = stream.read_raw({room, static_cast<std::size_t>(size)});
      BIO_clear_retry_flags(bio);
      if (got > 0) return static_cast<int>(got);
      BIO_set_retry_read(bio);  // even at the end, which `note_failure` tells apart
      return -1;
    });
    BIO_meth_set_write(method, [](BIO* bio, const char* bytes, int size) {
      static_cast<Stream*>(BIO_get_data(bio))->outgoing_.append(bytes, size);
      return size;
    });
    BIO_meth_set_ctrl(
        method, [](BIO*, int request, long, void*) { return request == BIO_CTRL_FLUSH ? 1L : 0L; });
    return method;
  }();
  return made;
}

std::size_t Stream::read_raw(std::span<char> room) {
  if (!received_.empty()) {
    const std::size_t size = received_.copy(room.data(), room.size());
    received_.erase(0, size);
    return size;
  }
  if (!may_have_input_ || raw_input_ != Input::open) return 0;
  const ssize_t size = ::read(socket_.get(), room.data(), room.size());
  may_have_input_ = size == static_cast<ssize_t>(room.size());
  if (size == 0) raw_input_ = tls_ ? Input::cut : Input::ended;
  if (size < 0 && !gateway::would_block()) raw_input_ = Input::broken;
  return static_cast<std::size_t>(std::max<ssize_t>(size, 0));
}

std::optional<char> Stream::first_byte() {
  if (char byte = 0; received_.empty() && read_raw({&byte, 1}) == 1) received_ = byte;
  if (!received_.empty()) return received_[0];
  input_ = raw_input_;
  return std::nullopt;
}

void Stream::start_tls(Owned<SSL> tls) {
  BIO* bio = own(BIO_new(method())).release();
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(tls.get(), bio, bio);
  tls_ = std::move(tls);
}

void Stream::note_failure(int result) {
  const int error = SSL_get_error(tls_.get(), result);
  if (error == SSL_ERROR_WANT_READ) {
    input_ = raw_input_;
  } else if (error == SSL_ERROR_ZERO_RETURN) {
    input_ = Input::ended;
  } else {
    input_ = Input::broken;
    const long verdict = SSL_get_verify_result(tls_.get());
    const unsigned long code = ERR_peek_error();
    const char* reason = verdict != X509_V_OK ? X509_verify_cert_error_string(verdict)
                                              : ERR_reason_error_string(code);
    fault_ = reason != nullptr ? reason : "TLS failed";
    found_no_common_protocol_ = ERR_GET_REASON(code) == SSL_R_NO_APPLICATION_PROTOCOL;
    ERR_clear_error();
  }
}

bool Stream::is_ready() {
  if (!tls_ || SSL_is_init_finished(tls_.get()) == 1) return true;
  if (input_ != Input::open) return false;
  const int result = SSL_do_handshake(tls_.get());
  if (result != 1) note_failure(result);
  return result == 1;
}

std::size_t Stream::read_tls(std::span<char> room) {
  if (!may_have_input_ && received_.empty() && raw_input_ == Input::open &&
      SSL_has_pending(tls_.get()) == 0)
    return 0;
  const int size = SSL_read(tls_.get(), room.data(), static_cast<int>(room.size()));
  if (size <= 0) note_failure(size);
  return static_cast<std::size_t>(std::max(size, 0));
}

std::string_view Stream::read(std::span<char> room) {
  std::size_t size = 0;
  while (input_ == Input::open && size < room.size()) {
    const std::size_t got = tls_ ? read_tls(room.subspan(size)) : read_raw(room.subspan(size));
    if (got == 0 && !tls_) input_ = raw_input_;
    if (got == 0) break;
    size += got;
  }
  return {room.data(), size};
}

void Stream::write(std::string_view bytes) {
  if (is_deaf_ || has_ended_output_ || bytes.empty()) return;
  if (!tls_) {
    outgoing_ += bytes;
  } else if (SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())) <= 0) {
    ERR_clear_error();
    is_deaf_ = true;
  }
}

bool Stream::flush() {
  const std::size_t before = sent_;
  if (has_backlog() && !awaits_room_) {
    const ssize_t size = ::write(socket_.get(), outgoing_.data() + sent_, outgoing_.size() - sent_);
    const bool has_failed = size < 0 && !gateway::would_block();
    is_deaf_ = is_deaf_ || has_failed;
    sent_ = has_failed ? outgoing_.size()
                       : sent_ + static_cast<std::size_t>(std::max<ssize_t>(size, 0));
  }
  const bool has_sent = sent_ > before;
  if (has_backlog()) return has_sent;
  outgoing_.clear();
  sent_ = 0;
  if (std::exchange(must_shut_down_, false)) shutdown(socket_.get(), SHUT_WR);
  return has_sent;
}

void Stream::end_output(bool in_good_order) {
  if (std::exchange(has_ended_output_, true)) return;
  if (tls_ && in_good_order && fault_.empty() && SSL_is_init_finished(tls_.get()) == 1 &&
      SSL_shutdown(tls_.get()) < 0)
    ERR_clear_error();
  must_shut_down_ = true;
}

void Stream::await(bool wants_input, const gateway::Task& task) {
  if (wants_input && input_ == Input::open && !std::exchange(awaits_input_, true))
    socket_.when_readable([this, task] {
      awaits_input_ = false;
      may_have_input_ = true;
      task();
    });
  if (has_backlog() && !std::exchange(awaits_room_, true))
    socket_.when_writable([this, task] {
      awaits_room_ = false;
      task();
    });
}

}  // namespace vaultc::inspector
