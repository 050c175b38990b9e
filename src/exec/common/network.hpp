#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "exec/common/executor.hpp"
#include "gateway/gateway.hpp"

namespace vaultc::exec {

// The gateway of one launch, joined to the terminal and to the user's name service and proxy.
class Network {
 public:
  // Without `getent`, the C library looks names up.
  Network(const plan::Plan& plan, const LaunchOptions& options,
          const std::optional<std::string>& getent);
  // Withdraws a question that is still open.
  ~Network();

  // For the executor to add its listeners to, before `start`.
  gateway::Config& config() { return config_; }
  void publish(std::uint16_t port) { published_.push_back(gateway::hold_host_port(port)); }
  void start();

 private:
  void take_events();
  void ask_questions();

  const plan::Plan& plan_;
  const LaunchOptions& options_;
  gateway::Config config_;
  std::vector<gateway::HostPort> published_;
  std::unique_ptr<gateway::Gateway> gateway_;
  Pipe ending_ = make_pipe();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<plan::HostQuestion> questions_;
  bool has_ended_ = false;
  std::thread reporter_;
  std::thread asker_;
};

// The system's `getent`. Throws if there is none.
std::string find_getent(const plan::Plan& plan);

}  // namespace vaultc::exec
