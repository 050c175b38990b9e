#pragma once

// The gateway's event loop. Only loop.cpp sees Asio, which is slow to compile.

#include <chrono>
#include <functional>
#include <memory>

#include "base/descriptor.hpp"

namespace vaultc::gateway {

using Task = std::function<void()>;
// Dropping it cancels what it waits to do.
using Timer = std::shared_ptr<void>;

class Loop {
 public:
  Loop();
  ~Loop();

  void run();
  void stop();
  // From any thread.
  void post(Task task);
  [[nodiscard]] Timer after(std::chrono::milliseconds delay, Task task);

  // Runs blocking `work` on another thread, and what it gives back on the loop's.
  void offload(std::function<Task()> work);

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
