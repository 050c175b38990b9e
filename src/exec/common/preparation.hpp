#pragma once

// The steps before a launch that every system shares.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/common/executor.hpp"

namespace vaultc::exec {

// A new folder in the system's temporary one, removed with this object.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// What the layers and the executor's own filtering of the environment achieve together.
plan::FidelityReport platform_fidelity(const plan::Plan& plan,
                                       std::vector<plan::FidelityReport> layers);

// Refuses if a written rule goes unenforced, announces the Plan, and makes the granted folders.
void prepare(const plan::Plan& plan, const plan::FidelityReport& fidelity,
             const LaunchOptions& options);

// A program from the system's folders that no command under this Plan can have put there.
std::optional<std::string> find_helper(std::string_view name, const plan::Plan& plan);

// With `proxy_port`, the proxy variables name the gateway.
std::vector<std::string> command_environment(
    const plan::Plan& plan, std::optional<std::uint16_t> proxy_port = std::nullopt);

// Makes every descriptor but the standard streams close on exec.
void seal_descriptors();

// Replaces this process, or ends it with the code that a shell would.
[[noreturn]] void execute(std::span<const std::string> command,
                          std::span<const std::string> environment);

// Runs `work` in a forked process, and ends that process however `work` ends.
[[noreturn]] void finish_child(const std::function<void()>& work);

}  // namespace vaultc::exec
