#pragma once

// A sandbox that one command has to itself: bubblewrap, with vaultc's `init` as its first process.
// Where mounts cannot be had, that `init` is simply our child.

#include <optional>

#include "exec/common/private_folder.hpp"
#include "exec/linux/inner_messages.hpp"
#include "exec/linux/linux_sandbox.hpp"

namespace vaultc::exec {

class LoneSandbox final : public LinuxSandbox {
 public:
  // With a session's temporary folder, what the command leaves running goes on.
  LoneSandbox(const recipe::Abilities& abilities, std::optional<std::string> sessions_folder);
  ~LoneSandbox() override;

  recipe::Abilities abilities() const override { return abilities_; }
  std::string temporary_folder() const override;
  recipe::Machine survey(const plan::Plan& plan) override;
  NetworkAccess create(const recipe::Recipe& recipe) override;
  void start(const HeldSignals& signals) override;

  int news() const override { return channel_.descriptor(); }
  std::optional<Ending> take_ending() override;
  void pass_on(Signal signal) override;

  void set_limits(const access::Limits& wanted) override;
  Usage usage(std::uint64_t memory_of_interest) const override;

  bool has_processes() const override { return has_processes_; }
  void close() override;
  void abandon() override;

 private:
  // Throws `CannotStart` if the sandbox fails, or ends, before it says this.
  Message await(Inner wanted);
  void reap_child();
  // `init`, and bubblewrap above it.
  int own_processes() const { return abilities_.mounts ? 2 : 1; }

  recipe::Abilities abilities_;
  std::optional<std::string> sessions_folder_;
  std::optional<PrivateFolder> own_folder_;
  const recipe::Recipe* recipe_ = nullptr;

  pid_t child_ = 0;  // 0 once it has been waited for
  int child_status_ = 0;
  Channel channel_;
  Descriptor complaints_;
  bool has_processes_ = false;
  bool has_ended_ = false;
  bool was_told_to_stop_ = false;
};

}  // namespace vaultc::exec
