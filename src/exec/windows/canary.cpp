#include "exec/windows/canary.hpp"

#include <cstdio>
#include <fstream>

#include "exec/windows/acl.hpp"
#include "exec/windows/process.hpp"
#include "exec/windows/token.hpp"

namespace vaultc::win {
namespace {

constexpr int was_done = 40;
constexpr int was_denied = 41;
constexpr int failed_otherwise = 42;

bool opens(const std::wstring& name, DWORD disposition) {
  return Handle(CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, disposition,
                            FILE_ATTRIBUTE_NORMAL, nullptr))
             .get() != INVALID_HANDLE_VALUE;
}

// As Node and MSYS do for a child's streams.
bool connects_to_own_pipe() {
  const std::wstring name = LR"(\\.\pipe\vaultc-)" + std::to_wstring(GetCurrentProcessId());
  const Handle server(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX, 0, 1, 0, 0, 0, nullptr));
  return opens(name, OPEN_EXISTING);
}

// `attempt` is "write", "delete" or "pipe".
bool can(const PlanFile& plan, const Handle& token, const std::string& attempt,
         const std::filesystem::path& path) {
  if (attempt == "delete") std::ofstream(path) << "canary";
  const DWORD code = run_process(
      plan, token,
      std::vector<std::string>{own_program(), "--canary", attempt, narrow(path.native())}, false);
  DeleteFileW(path.c_str());
  if (code != was_done && code != was_denied)
    throw std::runtime_error("the canary could not run (exit code " + std::to_string(code) +
                             "); nothing was run");
  return code == was_done;
}

}  // namespace

int act_as_canary(const std::string& attempt, const std::string& path) {
  const bool works = attempt == "delete" ? DeleteFileW(widen(path).c_str()) != 0
                     : attempt == "pipe" ? connects_to_own_pipe()
                                         : opens(widen(path), CREATE_ALWAYS);
  return works ? was_done : GetLastError() == ERROR_ACCESS_DENIED ? was_denied : failed_otherwise;
}

void prove_confinement(const PlanFile& plan, const Handle& token, const Journal& journal) {
  for (const std::string attempt : {"write", "delete"}) {
    if (can(plan, token, attempt, journal_folder() / (journal.sid() + ".canary"))) {
      throw std::runtime_error(
          "the canary " + attempt +
          " was not refused, so this system does not confine the token; nothing was run");
    }
  }
}

bool self_test() {
  const std::filesystem::path folder = state_folder() / "self-test";
  const std::string granted = narrow(folder.native());
  for (const char* name : {"guarded", "open"}) std::filesystem::create_directories(folder / name);
  const PlanFile plan{.working_folder = granted,
                      .token = {.restricting_sids = {"launch", "logon", "S-1-1-0"}},
                      .acl = {{granted + "\\guarded", AclStep::Action::deny_write},
                              {granted, AclStep::Action::allow_write}}};
  const Journal journal(journal_folder(), plan);
  for (const AclStep& step : plan.acl) apply_acl_step(step, parse_sid(journal.sid()).get());
  const Handle token = restricted_token(plan.token, journal.sid());
  prove_confinement(plan, token, journal);
  std::puts("ok     writing and deleting outside fail");
  bool is_sound = true;
  for (const std::string attempt : {"write", "delete"}) {
    const bool works = can(plan, token, attempt, folder / "open" / "file");
    const bool guards = !can(plan, token, attempt, folder / "guarded" / "file");
    std::printf("%s a granted %s succeeds\n", works ? "ok    " : "FAILS ", attempt.c_str());
    std::printf("%s a protected %s fails\n", guards ? "ok    " : "FAILS ", attempt.c_str());
    is_sound = is_sound && works && guards;
  }
  if (!can(plan, token, "pipe", {}))
    std::puts("note   a command cannot open its own named pipes, which Node and Git Bash use");
  return is_sound;
}

}  // namespace vaultc::win
