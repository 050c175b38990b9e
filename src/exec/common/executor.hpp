#pragma once

// What `run` and `doctor` ask of an executor. Each `exec/OS/` defines these functions, and the
// build picks one.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "plan/fidelity.hpp"

namespace vaultc::exec {

// The exit codes of `run` that are not the command's own.
inline constexpr int exit_failed = 125;
inline constexpr int exit_refused = 126;
inline constexpr int exit_not_found = 127;

// Something that the sandbox was seen to refuse.
struct Refusal {
  enum class Kind { path, protection, host, syscall };

  Kind kind = Kind::path;
  std::string subject;  // such as "writing /etc/hosts", or HOST:PORT
  std::string reason;
  std::string remedy;  // the rule that would permit it, if one can
};

// Watching what is refused costs a little speed. Hosts are always watched.
enum class Observe { nothing, renames, everything };

struct LaunchOptions {
  // The Plan, for a given private temporary folder.
  std::function<plan::Plan(const std::string& temporary_folder)> make_plan;
  Observe observe = Observe::nothing;
  // To try a weaker machine: names of layers to do without, and the newest Landlock to use.
  std::vector<std::string> without;
  std::optional<int> landlock_abi;

  // Each is called from one thread at a time.
  std::function<void(const plan::Plan&, const plan::FidelityReport&)> prepared = [](const auto&,
                                                                                    const auto&) {};
  std::function<void(const std::string&)> notice = [](const auto&) {};
  std::function<void(const Refusal&)> refused = [](const auto&) {};
  std::function<void(const access::Endpoint&, bool approved)> answered = [](const auto&, bool) {};
};

// Runs the Plan's command to its end, and gives its `wait` status. Throws, and runs nothing, if a
// written rule cannot be enforced.
int launch(const LaunchOptions& options);

struct Probe {
  std::string layer;
  bool works = false;
  std::string detail;
  std::string remedy;
};

std::vector<Probe> probe();

plan::Platform native_platform();

// vaultc starts itself inside the sandbox. If `words` say that this is such a start, it never
// returns.
void serve_if_helper(std::span<char*> words);

}  // namespace vaultc::exec
