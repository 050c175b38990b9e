#pragma once

// A command under `sandbox-exec`. There are no mounts, and no way to see its system calls.

#include <optional>

#include "exec/common/child_command.hpp"
#include "exec/common/private_folder.hpp"
#include "exec/common/sandbox.hpp"

namespace vaultc::exec {

class SeatbeltSandbox final : public Sandbox {
 public:
  // With a session's temporary folder, the command gets a process group of its own.
  explicit SeatbeltSandbox(std::optional<std::string> sessions_folder);
  ~SeatbeltSandbox() override;

  recipe::Abilities abilities() const override { return {}; }
  std::string temporary_folder() const override;
  recipe::Machine survey(const plan::Plan& plan) override;
  NetworkAccess create(const recipe::Recipe& recipe) override;
  void start(const HeldSignals& signals) override;

  int news() const override { return -1; }
  std::optional<Ending> take_ending() override;
  void pass_on(Signal signal) override { command_.pass_on(signal); }
  void take_terminal() override { command_.take_terminal(); }
  void return_terminal() override { command_.return_terminal(); }
  Listener* listener() override { return nullptr; }

  int mount_news() const override { return -1; }
  bool is_unguarded(const std::string&) const override { return false; }
  void guard(const std::string&, bool) override {}

  bool has_processes() const override;
  void close() override;
  void abandon() override;

 private:
  std::optional<std::string> sessions_folder_;
  std::optional<PrivateFolder> own_folder_;
  std::optional<PrivateFolder> profile_folder_;  // out of the command's reach
  Descriptor proxy_;
  const recipe::Recipe* recipe_ = nullptr;
  ChildCommand command_;
  bool has_group_ = false;  // which is all that macOS lets us find its processes by
};

}  // namespace vaultc::exec
