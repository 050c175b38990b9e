#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "exec/common/executor.hpp"
#include "gateway/gateway.hpp"

namespace vaultc::exec {

// The gateway of one launch, joined to the terminal and to the user's name service and proxy.
class Network {
 public:
  using Resolver = std::function<std::vector<access::Address>(const std::string& name)>;

  Network(const plan::Plan& plan, const LaunchOptions& options, Resolver resolver);
  // Withdraws a question that is still open.
  ~Network();

  // For the executor to add its listeners to, before `start`.
  gateway::Config& config() { return config_; }
  void start();

 private:
  struct Questions;

  gateway::Config config_;
  std::shared_ptr<Questions> questions_;
  std::optional<gateway::Gateway> gateway_;
};

// Asks the system's `getent`: a static program cannot load the name service's modules itself.
Network::Resolver getent_resolver(const plan::Plan& plan);

}  // namespace vaultc::exec
