#pragma once

// The last steps of a forked process.

#include <functional>
#include <span>
#include <string>

namespace vaultc::exec {

// The exit codes of `run` that are not the command's own.
inline constexpr int exit_failed = 125;
inline constexpr int exit_refused = 126;
inline constexpr int exit_not_found = 127;

// Makes every descriptor but the standard streams close on exec.
void seal_descriptors();
// Blocks exactly these.
void block_only(std::span<const int> signals);
// Replaces this process, or ends it with the code that a shell would.
[[noreturn]] void execute(std::span<const std::string> command,
                          std::span<const std::string> environment);
// Runs `work` in a forked process, and ends that process however `work` ends.
[[noreturn]] void finish_child(const std::function<void()>& work);

}  // namespace vaultc::exec
