#include "exec/windows/job.hpp"

#include <cstdio>

namespace vaultc::win {
namespace {

// As `vaultc run` exits.
constexpr DWORD exit_out_of_time = 124;
constexpr DWORD exit_killed = 137;

JOBOBJECT_EXTENDED_LIMIT_INFORMATION settings_for(const JobLimits& limits) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION settings{};
  DWORD& flags = settings.BasicLimitInformation.LimitFlags;
  flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (limits.memory) {
    flags |= JOB_OBJECT_LIMIT_JOB_MEMORY;  // what is committed, and not what is only reserved
    settings.JobMemoryLimit = limits.memory->most;
  }
  if (limits.processes) {
    flags |= JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    settings.BasicLimitInformation.ActiveProcessLimit = static_cast<DWORD>(limits.processes->most);
  }
  return settings;
}

}  // namespace

Job::Job(unsigned ui_limits, JobLimits limits)
    : limits_(std::move(limits)), job_(CreateJobObjectW(nullptr, nullptr)) {
  const auto set = [&](JOBOBJECTINFOCLASS kind, auto value) {
    require(job_ && SetInformationJobObject(job_.get(), kind, &value, sizeof value) != 0,
            "make a job");
  };
  set(JobObjectExtendedLimitInformation, settings_for(limits_));
  set(JobObjectBasicUIRestrictions, JOBOBJECT_BASIC_UI_RESTRICTIONS{ui_limits});
  if (!limits_.memory && !limits_.processes) return;
  notices_ = Handle(CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1));
  require(static_cast<bool>(notices_), "listen to a job");
  set(JobObjectAssociateCompletionPortInformation,
      JOBOBJECT_ASSOCIATE_COMPLETION_PORT{.CompletionPort = notices_.get()});
}

bool Job::take(const Handle& process) {
  started_ = std::chrono::steady_clock::now();
  return AssignProcessToJobObject(job_.get(), process.get()) != 0;
}

void Job::note(const std::optional<Limit>& limit, const std::string& before,
               const std::string& after, DWORD exit_code) {
  if (!limit || exit_code_) return;
  complaint_ = before + std::to_string(limit->most) + after + ": " + limit->rule;
  exit_code_ = exit_code;
}

void Job::take_notices() {
  DWORD notice = 0;
  ULONG_PTR key = 0;
  LPOVERLAPPED detail = nullptr;
  while (notices_ && GetQueuedCompletionStatus(notices_.get(), &notice, &key, &detail, 0) != 0) {
    if (notice == JOB_OBJECT_MSG_JOB_MEMORY_LIMIT)
      note(limits_.memory, ", which needed more than ", " bytes of memory", exit_killed);
    if (notice == JOB_OBJECT_MSG_ACTIVE_PROCESS_LIMIT)
      note(limits_.processes, ", which wanted more than ", " processes", exit_killed);
  }
}

// A job's own limit on time counts only the processor's, which a command that hangs does not use.
bool Job::has_met_a_limit() {
  take_notices();
  if (limits_.seconds &&
      std::chrono::steady_clock::now() - started_ >= std::chrono::seconds(limits_.seconds->most))
    note(limits_.seconds, " after ", limits_.seconds->most == 1 ? " second" : " seconds",
         exit_out_of_time);
  return exit_code_.has_value();
}

// Nothing of the command's may outlive the denials that hold it.
void Job::end() {
  TerminateJobObject(job_.get(), 1);
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts{};
  for (int waits = 0; waits < 500 &&
                      QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation,
                                                &counts, sizeof counts, nullptr) != 0 &&
                      counts.ActiveProcesses > 0;
       ++waits)
    Sleep(10);
}

std::optional<DWORD> Job::report_limit() {
  take_notices();
  if (exit_code_) std::fprintf(stderr, "vault-exec: ended the command%s\n", complaint_.c_str());
  return exit_code_;
}

}  // namespace vaultc::win
