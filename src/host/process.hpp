#pragma once

// Starting the few helper programs that vaultc needs.

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::host {

inline constexpr std::string_view system_path =
    "/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin";

// The first program of this name in the absolute folders of `search_path`.
// `is_suspect` rules out files that a sandboxed command could have put there.
std::optional<std::string> find_program(
    std::string_view name, std::string_view search_path,
    const std::function<bool(const std::string&)>& is_suspect = {});

// Pointers into `strings`, ending in null, as `execve` takes them.
std::vector<char*> c_strings(std::span<const std::string> strings);

struct Captured {
  int status = 0;  // 128 and the signal, if one ended it
  std::string output;
};

struct CaptureOptions {
  bool with_errors = false;                         // else standard error is dropped
  std::chrono::milliseconds patience{20'000};       // after which it is killed
  std::size_t output_limit = std::size_t{1} << 20;  // likewise
};

// Runs `command`, whose first word is a path, with no input.
Captured capture(std::span<const std::string> command, CaptureOptions options = {});

// An exit code as a shell reports it, from a `wait` status.
int exit_code_of(int wait_status);

}  // namespace vaultc::host
