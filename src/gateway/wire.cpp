#include "gateway/wire.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include <algorithm>
#include <iterator>
#include "base/strings_blob.hpp"
#include "gateway/sockets.hpp"
#include "host/descriptor_passing.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::size_t most_descriptors = 4;
constexpr std::size_t wire_read_size = 16 << 10;

using MessageSize = std::uint32_t;

}  // namespace

void Wire::send(const Words& words, int descriptor) {
  if (descriptor >= 0) outgoing_descriptors_.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  const bool is_flushing = !outgoing_.empty();
  const std::string blob = pack_strings(words);
  const auto size = static_cast<MessageSize>(blob.size());
  outgoing_.append(reinterpret_cast<const char*>(&size), sizeof size) += blob;
  if (!is_flushing) flush();
}

void Wire::flush() {
  while (!outgoing_.empty()) {
    std::vector<int> numbers;
    for (const Descriptor& descriptor : outgoing_descriptors_) {
      if (numbers.size() < most_descriptors) numbers.push_back(descriptor.get());
    }
    const std::ptrdiff_t sent = host::send_with(socket_.get(), outgoing_, numbers, MSG_DONTWAIT);
    if (sent < 0 && would_block()) return socket_.when_writable([this] { flush(); });
    // Both ends then read that it is over.
    if (sent < 0) shutdown(socket_.get(), SHUT_RDWR);
    outgoing_.erase(0, sent < 0 ? std::string::npos : static_cast<std::size_t>(sent));
    outgoing_descriptors_.clear();
  }
}

std::optional<Words> Wire::receive() {
  while (!is_closed_) {
    MessageSize size = 0;
    if (incoming_.size() >= sizeof size) std::memcpy(&size, incoming_.data(), sizeof size);
    if (incoming_.size() >= sizeof size + size) {
      std::optional<Words> words = unpack_strings({incoming_.data() + sizeof size, size});
      incoming_.erase(0, sizeof size + size);
      if (words && !words->empty()) return words;
      is_closed_ = true;
      break;
    }
    std::array<char, wire_read_size> chunk;
    auto [got, descriptors] = host::receive_with(socket_.get(), chunk, MSG_DONTWAIT);
    if (got < 0 && would_block()) break;
    std::ranges::move(descriptors, std::back_inserter(incoming_descriptors_));
    is_closed_ =
        got <= 0 || size > message_size_limit || incoming_descriptors_.size() > most_descriptors;
    if (got > 0) incoming_.append(chunk.data(), static_cast<std::size_t>(got));
  }
  return std::nullopt;
}

Descriptor Wire::take_descriptor() {
  if (incoming_descriptors_.empty()) return {};
  Descriptor oldest = std::move(incoming_descriptors_.front());
  incoming_descriptors_.pop_front();
  return oldest;
}

}  // namespace vaultc::gateway
