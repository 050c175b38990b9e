#pragma once

// One command's sandbox inside a session's namespaces. It has mounts, a Landlock domain and a
// filter of its own, and Landlock lets no command look into another's processes.
//
// The command is the child of its own `vaultc run`, not of the session. So it inherits the streams,
// the terminal and the limits as any child does, and nothing has to be relayed.

#include <sched.h>

#include "exec/common/child_command.hpp"
#include "exec/common/shared_space.hpp"
#include "exec/linux/inner_messages.hpp"
#include "exec/linux/linux_sandbox.hpp"

namespace vaultc::exec {

// Each command has a mount namespace of its own, which is how its processes are known.
inline constexpr int session_namespaces =
    CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;

class JoinedSandbox final : public LinuxSandbox {
 public:
  JoinedSandbox(const recipe::Abilities& abilities, const Entrance& entrance);
  ~JoinedSandbox() override;

  recipe::Abilities abilities() const override { return abilities_; }
  std::string temporary_folder() const override { return "/tmp"; }
  recipe::Machine survey(const plan::Plan& plan) override;
  NetworkAccess create(const recipe::Recipe& recipe) override;
  int identity() const override { return mount_namespace_.get(); }
  void start(const HeldSignals& signals) override;

  int news() const override { return -1; }
  std::optional<Ending> take_ending() override;
  void pass_on(Signal signal) override { command_.pass_on(signal); }
  void take_terminal() override { command_.take_terminal(); }
  void return_terminal() override { command_.return_terminal(); }

  void set_limits(const access::Limits& wanted) override;
  Usage usage(std::uint64_t memory_of_interest) const override;

  bool has_processes() const override;
  void close() override;
  void abandon() override;

 private:
  // Throws `CannotStart` if the process fails, or ends, before it says this.
  Message await(Inner wanted) const;
  void prepare_and_become_command(const Descriptor& ready_layers, const Channel& channel) const;

  recipe::Abilities abilities_;
  const Entrance& entrance_;
  const recipe::Recipe* recipe_ = nullptr;
  ChildCommand command_{Group::its_own};
  Channel channel_;
  Descriptor mount_namespace_;
  bool is_closed_ = false;
};

}  // namespace vaultc::exec
