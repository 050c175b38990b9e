#include "gateway/loop.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <utility>  // Asio 1.22 forgets it

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <deque>
#include <mutex>
#include <thread>

namespace vaultc::gateway {

// Workers are detached, so that a slow name server never delays the end of a run.
struct Loop::State {
  struct Queue {
    std::deque<std::function<Task()>> waiting;
    int idle_threads = 0;
  };

  void work_on(Queue& queue) {
    for (std::unique_lock lock(mutex);; lock.lock()) {
      if (queue.waiting.empty() || context == nullptr) {
        ++queue.idle_threads;
        return;
      }
      const std::function<Task()> work = std::move(queue.waiting.front());
      queue.waiting.pop_front();
      lock.unlock();
      Task done = work();
      const std::lock_guard posting(mutex);
      if (context != nullptr) asio::post(*context, std::move(done));
    }
  }

  std::mutex mutex;
  std::unique_ptr<asio::io_context> context = std::make_unique<asio::io_context>(1);
  Queue lookups{.idle_threads = 8};
  Queue questions{.idle_threads = 1};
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

std::shared_ptr<void> Loop::after(std::chrono::milliseconds delay, Task task) {
  auto timer = std::make_shared<asio::steady_timer>(*state_->context, delay);
  timer->async_wait(
      [alive = std::weak_ptr(timer), task = std::move(task)](const asio::error_code&) {
        if (!alive.expired()) task();
      });
  return timer;
}

void Loop::offload(Lane lane, std::function<Task()> work) {
  State::Queue& queue = lane == Lane::lookups ? state_->lookups : state_->questions;
  const std::lock_guard lock(state_->mutex);
  queue.waiting.push_back(std::move(work));
  if (queue.idle_threads == 0) return;
  --queue.idle_threads;
  std::thread([state = state_, &queue] { state->work_on(queue); }).detach();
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
  const linger abort{1, 0};
  setsockopt(get(), SOL_SOCKET, SO_LINGER, &abort, sizeof abort);
  state_.reset();
}

}  // namespace vaultc::gateway
