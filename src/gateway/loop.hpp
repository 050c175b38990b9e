#pragma once

// The gateway's event loop. Only loop.cpp sees Asio, which is slow to compile.

#include <chrono>
#include <functional>
#include <memory>

#include "base/descriptor.hpp"

namespace vaultc::gateway {

using Task = std::function<void()>;

class Loop {
 public:
  Loop();
  ~Loop();

  void run();
  void stop();
  // From any thread.
  void post(Task task);
  // Dropping the result cancels it.
  [[nodiscard]] std::shared_ptr<void> after(std::chrono::milliseconds delay, Task task);

  enum class Lane { lookups, questions };  // questions are asked one at a time
  // Runs blocking `work` on another thread, and what it gives back on the loop's.
  void offload(Lane lane, std::function<Task()> work);

 private:
  friend class Socket;
  struct State;
  std::shared_ptr<State> state_;
};

// A non-blocking descriptor. Closing it drops whatever waits on it.
class Socket {
 public:
  Socket();
  Socket(Loop& loop, Descriptor descriptor);
  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) noexcept;
  ~Socket();

  int get() const;
  void when_readable(Task task);
  void when_writable(Task task);
  // So that the peer sees a failure, and not a clean end.
  void reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::gateway
