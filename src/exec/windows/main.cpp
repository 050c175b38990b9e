#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "exec/windows/acl.hpp"
#include "exec/windows/command_line.hpp"
#include "exec/windows/console.hpp"
#include "exec/windows/firewall.hpp"
#include "exec/windows/journal.hpp"
#include "exec/windows/process.hpp"
#include "exec/windows/token.hpp"

namespace vaultc::win {
namespace {

constexpr int exit_failed = 125;
constexpr int exit_not_found = 127;
constexpr DWORD canary_wrote = 40;
constexpr DWORD canary_was_denied = 41;
constexpr std::uintmax_t plan_size_limit = 16 << 20;

constexpr const char* usage =
    "Usage: vault-exec [--dry-run] [--accept-unenforced] PLAN.json [-- COMMAND...]\n"
    "       vault-exec --self-test | --recover\n"
    "Applies a plan from `vaultc compile --target windows`. Example:\n"
    "  vault-exec plan.json -- npm test\n";

DWORD write_canary(const std::string& path) {
  const Handle file(CreateFileW(widen(path).c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_NORMAL, nullptr));
  return file.get() != INVALID_HANDLE_VALUE      ? canary_wrote
         : GetLastError() == ERROR_ACCESS_DENIED ? canary_was_denied
                                                 : exit_failed;
}

DWORD try_writing(const PlanFile& plan, const Handle& token, const std::filesystem::path& path) {
  const DWORD outcome = run_process(
      plan, token, std::vector{own_program(), std::string("--canary"), narrow(path.native())},
      false);
  DeleteFileW(path.c_str());
  return outcome;
}

// Makes the plan's changes, and gives the token once it has been seen to confine.
Handle confine(const PlanFile& plan, const Journal& journal, const std::string& program) {
  const Local<> sid = parse_sid(journal.sid());
  for (const AclStep& step : plan.acl) apply_acl_step(step, sid.get());
  if (!plan.blocks_network || !block_outbound(journal.sid(), program))
    std::fputs("vault-exec: the network is not confined\n", stderr);
  Handle token = restricted_token(plan.token, journal.sid());
  if (try_writing(plan, token, journal_folder() / (journal.sid() + ".canary")) !=
      canary_was_denied) {
    throw std::runtime_error(
        "the canary write was not refused, so this system does not confine the token; nothing was "
        "run");
  }
  return token;
}

int self_test() {
  const std::filesystem::path folder = journal_folder().parent_path() / "self-test";
  const std::string granted = narrow(folder.native());
  std::filesystem::create_directories(folder / "guarded");
  const PlanFile plan{.working_folder = granted,
                      .token = {.restricting_sids = {"launch", "logon", "S-1-1-0"}},
                      .acl = {{granted + "\\guarded", AclStep::Action::deny_write},
                              {granted, AclStep::Action::allow_write}}};
  const Journal journal(journal_folder(), plan);
  const Handle token = confine(plan, journal, own_program());
  const bool writes = try_writing(plan, token, folder / "file") == canary_wrote;
  const bool guards = try_writing(plan, token, folder / "guarded" / "file") == canary_was_denied;
  std::printf(
      "ok     a write outside fails\n%s a granted write succeeds\n%s a protected write fails\n",
      writes ? "ok    " : "FAILS ", guards ? "ok    " : "FAILS ");
  return writes && guards ? 0 : 1;
}

PlanFile read_plan(const std::string& name) {
  const std::filesystem::path path = widen(name);
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::file_size(path) > plan_size_limit)
    throw std::runtime_error("cannot read " + name + ", or it is larger than 16 MiB");
  const std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.starts_with("\xFF\xFE"))
    throw std::runtime_error("the plan is saved as UTF-16; write it with `vaultc compile -o FILE`");
  return parse_plan(text);
}

int run(std::vector<std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  const std::vector<std::string> command(separator == words.end() ? separator : separator + 1,
                                         words.end());
  words.erase(separator, words.end());
  if (words.size() == 2 && words[0] == "--canary") return static_cast<int>(write_canary(words[1]));
  const bool is_dry = std::erase(words, "--dry-run") > 0;
  const bool accepts_gaps = std::erase(words, "--accept-unenforced") > 0;
  const std::string operand = words.size() == 1 ? words[0] : "";
  if (operand == "--self-test") return self_test();
  if (operand == "--recover")
    return std::printf("recovered %d\n", recover(journal_folder())) < 0 ? 1 : 0;
  if (operand.empty() || operand.starts_with('-')) {
    std::fputs(usage, operand == "--help" ? stdout : stderr);
    return operand == "--help" ? 0 : exit_failed;
  }

  PlanFile plan = read_plan(operand);
  if (!plan.command.empty() && !command.empty() && command != plan.command)
    throw std::runtime_error("the plan was compiled for another command");
  if (plan.command.empty()) plan.command = command;
  for (const std::string& rule : plan.not_enforced)
    std::fprintf(stderr, "vault-exec: not enforced: %s\n", rule.c_str());
  if (is_dry) return std::fputs(describe(plan).c_str(), stdout) < 0 ? exit_failed : 0;
  if (!plan.not_enforced.empty() && !accepts_gaps)
    throw std::runtime_error(
        "the policy has rules that Windows cannot enforce; see --accept-unenforced");
  if (plan.command.empty()) throw std::runtime_error("there is no command to run");
  if ((plan.command[0] = find_program(plan.command[0], plan.working_folder)).empty()) {
    std::fputs("vault-exec: command not found\n", stderr);
    return exit_not_found;
  }

  SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);  // Ctrl-C is the command's
  recover(journal_folder());
  const Journal journal(journal_folder(), plan);
  const Handle token = confine(plan, journal, plan.command[0]);
  return static_cast<int>(
      run_process(plan, token, plan.command, plan.conpty && streams_are_a_console()));
}

}  // namespace
}  // namespace vaultc::win

int wmain(int count, wchar_t** given) {
  try {
    std::vector<std::string> words;
    for (int at = 1; at < count; ++at) words.push_back(vaultc::win::narrow(given[at]));
    return vaultc::win::run(std::move(words));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "vault-exec: %s\n", error.what());
    return vaultc::win::exit_failed;
  }
}
