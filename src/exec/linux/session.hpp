#pragma once

#include <optional>
#include <string>

#include "exec/common/network.hpp"
#include "exec/common/signals.hpp"
#include "exec/linux/channel.hpp"
#include "exec/linux/init.hpp"
#include "exec/linux/layers.hpp"

namespace vaultc::exec {

// One attempt to run a Plan on given layers.
class Session {
 public:
  Session(const plan::Plan& plan, const Layers& layers, const LaunchOptions& options);

  // The command's `wait` status, or nothing if the sandbox could not be made; the command has
  // then not started, and `complaint` says why.
  std::optional<int> run();
  const std::string& complaint() const { return complaint_; }

 private:
  Order make_order(const HeldSignals& signals) const;
  void become_bubblewrap(Order order, const std::string& program) const;
  pid_t start(const HeldSignals& signals);
  void publish_ports();
  void take(Message message, const HeldSignals& signals);
  void attend(const HeldSignals& signals, const std::function<void()>& now_and_then);

  const plan::Plan& plan_;
  const Layers& layers_;
  const LaunchOptions& options_;
  Channel channel_ = make_channel();
  Channel socket_channel_;
  Pipe errors_ = make_pipe();
  std::optional<Network> network_;
  Descriptor listener_;
  bool has_started_ = false;
  std::optional<int> status_;
  std::string complaint_;
};

}  // namespace vaultc::exec
