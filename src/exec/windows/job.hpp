#pragma once

// The job object that holds a command with all that it starts, and its limits.

#include <chrono>
#include <optional>
#include <string>

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

class Job {
 public:
  Job(unsigned ui_limits, JobLimits limits);

  // For a process that is still suspended; the time counts from now. If false, see `GetLastError`.
  bool take(const Handle& process);
  // Windows only refuses the memory or the process, so the caller is to end the job then.
  bool has_met_a_limit();
  // Returns when no process is left.
  void end();
  // After that: names the limit that was met, if one was, and gives the exit code for it.
  std::optional<DWORD> report_limit();

 private:
  void take_notices();
  void note(const std::optional<Limit>& limit, const std::string& before, const std::string& after,
            DWORD exit_code);

  JobLimits limits_;
  Handle job_;
  Handle notices_;  // a completion port
  std::chrono::steady_clock::time_point started_;
  std::string complaint_;
  std::optional<DWORD> exit_code_;
};

}  // namespace vaultc::win
