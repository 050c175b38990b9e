#include "exec/windows/process.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "exec/windows/command_line.hpp"
#include "exec/windows/console.hpp"
#include "exec/windows/job.hpp"
#include "exec/windows/token.hpp"

namespace vaultc::win {
namespace {

std::atomic<bool> is_closing = false;

// Ctrl-C is the command's. On any other event Windows ends us when this returns, so it gives the
// main thread the few seconds that there are to undo.
BOOL WINAPI on_console_event(DWORD event) {
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) return TRUE;
  is_closing = true;
  Sleep(INFINITE);
  return TRUE;
}

using Desktop = std::unique_ptr<HDESK__, decltype(&CloseDesktop)>;

// So that it cannot send messages to the user's windows.
Desktop make_desktop(const std::wstring& name) {
  const Local<> security = parse_security("D:(A;;GA;;;" + logon_sid() + ")S:(ML;;NW;;;LW)");
  SECURITY_ATTRIBUTES attributes{sizeof attributes, security.get()};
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

void outlast_console_events() { SetConsoleCtrlHandler(on_console_event, TRUE); }

DWORD run_process(const PlanFile& plan, const Handle& token, std::span<const std::string> words,
                  bool with_console) {
  CommandLine line = command_line(words);
  std::wstring environment = environment_block(plan.environment);
  std::wstring desktop_name = L"vaultc-" + std::to_wstring(GetCurrentProcessId());
  const Desktop desktop =
      plan.separate_desktop ? make_desktop(desktop_name) : Desktop(nullptr, CloseDesktop);
  std::optional<PseudoConsole> console;
  if (with_console) console.emplace();
  Job job(plan.ui_limits, plan.limits);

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
              token.get(), line.program.c_str(), line.text.data(), nullptr, nullptr,
              streams.empty() ? FALSE : TRUE,
              CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
              environment.data(), widen(plan.working_folder).c_str(), &startup.StartupInfo,
              &started) != 0,
          "start " + words[0]);
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  const Handle process(started.hProcess);
  const Handle thread(started.hThread);
  if (!job.take(process)) {
    const DWORD failure = GetLastError();
    TerminateProcess(process.get(), 1);
    require_success(failure, "put the command in its job, perhaps since vault-exec is in one");
  }
  ResumeThread(thread.get());
  while (WaitForSingleObject(process.get(), 100) == WAIT_TIMEOUT && !is_closing &&
         !job.has_met_a_limit()) {
    if (console) console->follow_window_size();
  }
  job.end();
  if (const std::optional<DWORD> code = job.report_limit()) return *code;
  DWORD code = 1;
  GetExitCodeProcess(process.get(), &code);
  return code;
}

}  // namespace vaultc::win
