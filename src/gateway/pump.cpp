// On Linux bytes go from socket to socket through a pipe, by `splice`, and never enter this
// process. Elsewhere, or with no pipe to be had, they are copied.

#include "gateway/pump.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr int buffer_size = 1 << 18;
constexpr std::size_t spare_limit = 8;
constexpr int rounds_per_turn = 32;

}  // namespace

void Pump::limit_to(Body body, std::string_view start) {
  body_.emplace(std::move(body)).take(start, std::bind_front(&Pump::send_first, this));
}

std::ptrdiff_t Pump::fill(int from, [[maybe_unused]] Spares& spares) {
#ifdef __linux__
  if (!pipe_.read_end && !spares.empty()) {
    pipe_ = std::move(spares.back());
    spares.pop_back();
  }
  if (std::array<int, 2> ends{};
      !pipe_.read_end && pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0) {
    pipe_ = {Descriptor(ends[0]), Descriptor(ends[1])};
    fcntl(ends[0], F_SETPIPE_SZ, buffer_size);
  }
  if (pipe_.read_end) {
    const ssize_t moved =
        splice(from, nullptr, pipe_.write_end.get(), nullptr, buffer_size, SPLICE_F_NONBLOCK);
    piped_ = static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
    return moved;
  }
#endif
  std::array<char, buffer_size / 4> chunk;
  const ssize_t size = read(from, chunk.data(), chunk.size());
  pending_.assign(chunk.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  return size;
}

std::ptrdiff_t Pump::fill_from_body(Body& body, int from, int to) {
  std::array<char, buffer_size / 4> chunk;
  const ssize_t size = read(from, chunk.data(), chunk.size());
  if (size <= 0) return size;
  const std::size_t taken = body.take({chunk.data(), static_cast<std::size_t>(size)},
                                      std::bind_front(&Pump::send_first, this));
  // This is past the body. The server then closes after its reply, and the client starts afresh.
  if (taken == 0) shutdown(to, SHUT_WR);
  return size;
}

std::ptrdiff_t Pump::drain(int to) {
#ifdef __linux__
  if (pending_.empty()) {
    const ssize_t moved =
        splice(pipe_.read_end.get(), nullptr, to, nullptr, piped_, SPLICE_F_NONBLOCK);
    piped_ -= static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
    return moved;
  }
#endif
  const ssize_t size = write(to, pending_.data(), pending_.size());
  if (size > 0) pending_ = pending_.substr(static_cast<std::size_t>(size));
  return size;
}

Pump::Need Pump::run(int from, int to, Spares& spares) {
  for (int round = 0; round < rounds_per_turn; ++round) {
    while (!pending_.empty() || piped_ > 0) {
      if (drain(to) < 0) return would_block() ? Need::room : Need::reset;
    }
    const std::ptrdiff_t size = body_ ? fill_from_body(*body_, from, to) : fill(from, spares);
    if (size > 0) continue;
    const Need need = size == 0 ? Need::nothing : would_block() ? Need::input : Need::reset;
    if (Pipe idle = std::move(pipe_); idle.read_end && spares.size() < spare_limit)
      spares.push_back(std::move(idle));
    if (size == 0) shutdown(to, SHUT_WR);
    return need;
  }
  return Need::another_turn;
}

}  // namespace vaultc::gateway
