#include "exec/windows/process.hpp"

#include <sddl.h>

#include <algorithm>
#include <optional>

#include "exec/windows/command_line.hpp"
#include "exec/windows/console.hpp"
#include "exec/windows/token.hpp"

namespace vaultc::win {
namespace {

Handle make_job(unsigned ui_limits) {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  JOBOBJECT_BASIC_UI_RESTRICTIONS restrictions{ui_limits};
  require(job &&
              SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                      sizeof limits) != 0 &&
              SetInformationJobObject(job.get(), JobObjectBasicUIRestrictions, &restrictions,
                                      sizeof restrictions) != 0,
          "make a job");
  return job;
}

using Desktop = std::unique_ptr<HDESK__, decltype(&CloseDesktop)>;

// So that it cannot send messages to the user's windows.
Desktop make_desktop(const std::wstring& name) {
  const std::string logon = logon_sid();
  SECURITY_ATTRIBUTES attributes{sizeof attributes};
  require(ConvertStringSecurityDescriptorToSecurityDescriptorA(
              ("D:(A;;GA;;;" + (logon.empty() ? "WD" : logon) + ")").c_str(), SDDL_REVISION_1,
              &attributes.lpSecurityDescriptor, nullptr) != 0,
          "make a desktop's ACL");
  const Local<> owner(attributes.lpSecurityDescriptor);
  Desktop desktop(CreateDesktopW(name.c_str(), nullptr, nullptr, 0, GENERIC_ALL, &attributes),
                  CloseDesktop);
  require(desktop != nullptr, "make a desktop");
  return desktop;
}

// Only these handles are inherited.
std::vector<HANDLE> share_streams(STARTUPINFOW& startup) {
  std::vector<HANDLE> handles;
  const auto share = [&](DWORD stream) {
    HANDLE handle = GetStdHandle(stream);
    if (SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != 0 &&
        std::ranges::count(handles, handle) == 0)
      handles.push_back(handle);
    return handle;
  };
  startup.dwFlags |= STARTF_USESTDHANDLES;
  startup.hStdInput = share(STD_INPUT_HANDLE);
  startup.hStdOutput = share(STD_OUTPUT_HANDLE);
  startup.hStdError = share(STD_ERROR_HANDLE);
  return handles;
}

}  // namespace

DWORD run_process(const PlanFile& plan, const Handle& token, std::span<const std::string> words,
                  bool with_console) {
  std::wstring line = command_line(words);
  std::wstring environment = environment_block(plan.environment);
  std::wstring desktop_name = L"vaultc-" + std::to_wstring(GetCurrentProcessId());
  const Desktop desktop =
      plan.separate_desktop ? make_desktop(desktop_name) : Desktop(nullptr, CloseDesktop);
  std::optional<PseudoConsole> console;
  if (with_console) console.emplace();
  const Handle job = make_job(plan.ui_limits);

  STARTUPINFOEXW startup{
      {.cb = sizeof startup, .lpDesktop = desktop ? desktop_name.data() : nullptr}};
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  require(InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) != 0,
          "prepare a process");
  std::vector<HANDLE> streams =
      console ? std::vector<HANDLE>{} : share_streams(startup.StartupInfo);
  const auto set = [&](DWORD_PTR name, void* value, SIZE_T bytes) {
    require(UpdateProcThreadAttribute(startup.lpAttributeList, 0, name, value, bytes, nullptr,
                                      nullptr) != 0,
            "prepare a process");
  };
  if (console) set(PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, console->handle(), sizeof(HPCON));
  if (!streams.empty())
    set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(), streams.size() * sizeof(HANDLE));

  PROCESS_INFORMATION started{};
  require(CreateProcessAsUserW(
              token.get(), widen(words[0]).c_str(), line.data(), nullptr, nullptr,
              streams.empty() ? FALSE : TRUE,
              CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
              environment.data(), widen(plan.working_folder).c_str(), &startup.StartupInfo,
              &started) != 0,
          "start " + words[0]);
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  const Handle process(started.hProcess);
  const Handle thread(started.hThread);
  if (AssignProcessToJobObject(job.get(), process.get()) == 0) {
    TerminateProcess(process.get(), 1);
    require(false, "put the command in its job");
  }
  ResumeThread(thread.get());
  while (WaitForSingleObject(process.get(), 100) == WAIT_TIMEOUT) {
    if (console) console->follow_window_size();
  }
  DWORD code = 1;
  GetExitCodeProcess(process.get(), &code);
  TerminateJobObject(job.get(), 1);
  return code;
}

}  // namespace vaultc::win
