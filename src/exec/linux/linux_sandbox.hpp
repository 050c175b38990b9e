#pragma once

#include "exec/common/sandbox.hpp"
#include "exec/linux/command_process.hpp"
#include "exec/linux/sandbox_limits.hpp"

namespace vaultc::exec {

// What a lone sandbox and one in a session do alike: they look at a command through its `Handles`.
class LinuxSandbox : public Sandbox {
 public:
  Listener* listener() override { return listener_.get(); }
  int mount_news() const override;
  bool is_unguarded(const std::string& path) const override;
  void guard(const std::string& path, bool hides_it) override;
  bool add_layer(const std::string& plain, const std::string& folder) override;
  bool has_met_limit(access::Resource resource) const override { return limits_.has_met(resource); }

 protected:
  // From the `started` message.
  void take_handles(Message started, const recipe::Recipe& recipe);
  // The last to let go of a mount namespace waits while the kernel takes it apart.
  void drop_handles();
  int listener_descriptor() const { return listener_ ? listener_->descriptor() : -1; }
  int root_descriptor() const { return handles_.root.get(); }
  SandboxLimits& limits() { return limits_; }
  const SandboxLimits& limits() const { return limits_; }

 private:
  SandboxLimits limits_;
  Handles handles_;
  bool has_mounts_ = false;
  std::unique_ptr<Listener> listener_;
};

}  // namespace vaultc::exec
