#pragma once

// Forked processes: their descriptors, and their last steps.

#include <sys/types.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace vaultc::exec {

// The exit codes of `run` that are not the command's own.
inline constexpr int exit_failed = 125;
inline constexpr int exit_refused = 126;
inline constexpr int exit_not_found = 127;

// Beyond the standard streams. One of them may have closed again.
std::vector<int> open_descriptors();
// Makes every descriptor but the standard streams close on exec.
void seal_descriptors();
// Leaves the caller's terminal, streams, folder and other descriptors behind, so that it need not
// wait for this process.
void leave_the_caller();
// Throws if it cannot.
void enter_folder(const std::string& folder);
// Waits for a child to end, and gives its status.
int wait_for(pid_t child);
// Gives the descriptors the numbers from `first` on, and keeps them across exec.
void renumber_descriptors(std::span<const int> descriptors, int first);
// Blocks exactly these.
void block_only(std::span<const int> signals);
// Replaces this process, or ends it with the code that a shell would.
[[noreturn]] void execute(std::span<const std::string> command,
                          std::span<const std::string> environment);
// Runs `work` in a forked process, and ends that process however `work` ends.
[[noreturn]] void finish_child(const std::function<void()>& work);

// Forks, and has the child do `finish_child(work)`. Throws "cannot ACTION" if there is no child.
pid_t start_child(const std::string& action, const std::function<void()>& work);

}  // namespace vaultc::exec
