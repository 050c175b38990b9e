#include "gateway/loop.hpp"

#include <fcntl.h>

#include <utility>  // Asio 1.22 forgets it

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <deque>
#include <mutex>
#include <thread>

#include "gateway/sockets.hpp"

namespace vaultc::gateway {

// Workers are detached, so that a slow name server never delays the end of a run.
struct Loop::State {
  static constexpr int worker_limit = 8;

  void work_off() {
    for (std::unique_lock lock(mutex);; lock.lock()) {
      if (waiting.empty() || context == nullptr) {
        --workers;
        return;
      }
      const std::function<Task()> work = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      Task done = work();
      const std::lock_guard posting(mutex);
      if (context != nullptr) asio::post(*context, std::move(done));
    }
  }

  std::mutex mutex;
  std::unique_ptr<asio::io_context> context = std::make_unique<asio::io_context>(1);
  std::deque<std::function<Task()>> waiting;
  int workers = 0;
};

Loop::Loop() : state_(std::make_shared<State>()) {}

Loop::~Loop() {
  const std::lock_guard lock(state_->mutex);
  state_->context.reset();
}

void Loop::run() {
  const auto busy = asio::make_work_guard(*state_->context);
  state_->context->run();
}

void Loop::stop() { state_->context->stop(); }

void Loop::post(Task task) { asio::post(*state_->context, std::move(task)); }

Timer Loop::after(std::chrono::milliseconds delay, Task task) {
  auto timer = std::make_shared<asio::steady_timer>(*state_->context, delay);
  timer->async_wait(
      [alive = std::weak_ptr(timer), task = std::move(task)](const asio::error_code&) {
        if (!alive.expired()) task();
      });
  return timer;
}

void Loop::offload(std::function<Task()> work) {
  const std::lock_guard lock(state_->mutex);
  state_->waiting.push_back(std::move(work));
  if (state_->workers == State::worker_limit) return;
  std::thread([state = state_] { state->work_off(); }).detach();
  ++state_->workers;
}

struct Socket::State {
  void wait(asio::posix::descriptor_base::wait_type what, Task task) {
    stream.async_wait(
        what, [alive = std::weak_ptr(token), task = std::move(task)](const asio::error_code&) {
          if (!alive.expired()) task();
        });
  }

  asio::posix::stream_descriptor stream;
  std::shared_ptr<bool> token = std::make_shared<bool>();
};

Socket::Socket() = default;
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

Socket::Socket(Loop& loop, Descriptor descriptor) {
  fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
  fcntl(descriptor.get(), F_SETFD, FD_CLOEXEC);
  state_ = std::make_unique<State>(
      State{asio::posix::stream_descriptor(*loop.state_->context, descriptor.release())});
}

int Socket::get() const { return state_ ? state_->stream.native_handle() : -1; }

void Socket::when_readable(Task task) {
  state_->wait(asio::posix::descriptor_base::wait_read, std::move(task));
}

void Socket::when_writable(Task task) {
  state_->wait(asio::posix::descriptor_base::wait_write, std::move(task));
}

void Socket::reset() {
  reset_on_close(get());
  state_.reset();
}

}  // namespace vaultc::gateway
