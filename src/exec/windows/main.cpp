#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "exec/windows/acl.hpp"
#include "exec/windows/canary.hpp"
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
constexpr std::uintmax_t plan_size_limit = 16 << 20;

constexpr const char* usage =
    "Usage: vault-exec [--dry-run] [--accept-unenforced] PLAN.json [-- COMMAND...]\n"
    "       vault-exec --self-test | --recover\n"
    "Applies a plan from `vaultc compile --target windows`. Example:\n"
    "  vault-exec plan.json -- npm test\n";

// A command that could write a journal could have a later start edit any ACL.
void guard_journals(PlanFile& plan) {
  const std::wstring journals = journal_folder().native() + L"\\";
  const auto covers_them = [&](const AclStep& step) {
    const std::wstring folder = widen(step.path.ends_with('\\') ? step.path : step.path + "\\");
    return step.action == AclStep::Action::allow_write &&
           _wcsnicmp(journals.c_str(), folder.c_str(), folder.size()) == 0;
  };
  if (std::ranges::any_of(plan.acl, covers_them))
    plan.acl.insert(plan.acl.begin(),
                    {narrow(state_folder().native()), AclStep::Action::deny_write});
}

int launch(PlanFile plan) {
  outlast_console_events();
  recover(journal_folder());
  guard_journals(plan);
  // A firewall rule names a program, and a batch file is none.
  plan.blocks_network =
      plan.blocks_network && !is_batch_file(plan.command[0]) && can_change_firewall();
  const Journal journal(journal_folder(), plan);
  for (const AclStep& step : plan.acl) apply_acl_step(step, parse_sid(journal.sid()).get());
  if (plan.blocks_network)
    require(block_outbound(journal.sid(), plan.command[0]), "add a firewall rule");
  const Handle token = restricted_token(plan.token, journal.sid());
  prove_confinement(plan, token, journal);
  std::fprintf(stderr, "vault-exec: not confined: reading, and the network%s\n",
               plan.blocks_network ? " of other programs that this one starts" : "");
  return static_cast<int>(
      run_process(plan, token, plan.command, plan.conpty && streams_are_a_console()));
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
  if (words.size() == 3 && words[0] == "--canary") return act_as_canary(words[1], words[2]);
  const bool is_dry = std::erase(words, "--dry-run") > 0;
  const bool accepts_gaps = std::erase(words, "--accept-unenforced") > 0;
  const std::string operand = words.size() == 1 ? words[0] : "";
  if (operand == "--self-test") return self_test() ? 0 : 1;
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
  return launch(std::move(plan));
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
