#pragma once

// Explains refusals. seccomp shows it calls before the kernel acts on them, and it asks the Plan
// what will happen. It never permits anything: the other layers still decide.

#include <set>
#include <string>
#include <vector>

#include "backends/seccomp/seccomp.hpp"
#include "exec/common/executor.hpp"

namespace vaultc::exec {

std::vector<std::string_view> observed_calls(Observe observe);

class Observer {
 public:
  // `unobserved` is the filter that the command would have had.
  Observer(const plan::Plan& plan, const LaunchOptions& options, seccomp::Code unobserved)
      : plan_(plan), options_(options), filter_(std::move(unobserved)) {}

  void answer_one(int listener);

 private:
  void note_path(const std::string& path, access::Access access);
  void note_syscall(std::string_view name);
  void report(const Refusal& refusal);

  const plan::Plan& plan_;
  const LaunchOptions& options_;
  seccomp::Code filter_;
  std::set<std::string> reported_;
};

}  // namespace vaultc::exec
