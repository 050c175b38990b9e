#pragma once

// What `run` and `doctor` exchange with an executor. Each `exec/OS/executor.hpp` declares
// `launch(plan, options)` and `probe()` over these types, and the build picks one.

#include <functional>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "access/hosts.hpp"
#include "plan/plan.hpp"

namespace vaultc::exec {

// The exit codes of `run` that are not the command's own.
inline constexpr int exit_failed = 125;
inline constexpr int exit_refused = 126;
inline constexpr int exit_not_found = 127;

// Something that the sandbox was seen to refuse.
struct Refusal {
  enum class Kind { path, host, syscall };

  Kind kind = Kind::path;
  std::string subject;  // the path, HOST:PORT or the call's name
  std::string reason;
  std::string remedy;  // the rule that would permit it, if one can
};

struct LaunchOptions {
  // Also observe refused paths and system calls, at some cost in speed.
  bool observe_refusals = false;
  // Called once for each distinct refusal, never from two threads at once.
  std::function<void(const Refusal&)> refused;
  // Called when the user has answered a host's prompt.
  std::function<void(const access::Endpoint&, bool approved)> answered;
};

// How the command ended: its exit code, or 128 and the signal that killed it.
using ExitStatus = int;

struct Probe {
  std::string layer;
  bool works = false;
  std::string detail;
  std::string remedy;
};

}  // namespace vaultc::exec
