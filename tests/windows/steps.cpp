// Takes vault-exec's steps one at a time, without the canary that stops it under Wine.
// test_wine.py drives it. It is also the command that those steps run.

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <fstream>
#include <iostream>

#include "exec/windows/acl.hpp"
#include "exec/windows/command_line.hpp"
#include "exec/windows/journal.hpp"
#include "exec/windows/process.hpp"
#include "exec/windows/token.hpp"

// After <windows.h>, which it needs.
#include <sddl.h>

using namespace vaultc::win;

namespace {

void print_acl(PACL acl) {
  SECURITY_DESCRIPTOR descriptor{};
  InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
  SetSecurityDescriptorDacl(&descriptor, TRUE, acl, FALSE);
  char* text = nullptr;
  ConvertSecurityDescriptorToStringSecurityDescriptorA(&descriptor, SDDL_REVISION_1,
                                                       DACL_SECURITY_INFORMATION, &text, nullptr);
  std::puts(Local<char>(text).get());
}

// Wine drops a made-up SID from a file's ACL, so the editing is tried in memory.
void edit_in_memory() {
  using Action = AclStep::Action;
  const Local<> users = parse_security("D:(A;;FA;;;BU)");
  PACL before = nullptr;
  BOOL ignored = FALSE;
  GetSecurityDescriptorDacl(users.get(), &ignored, &before, &ignored);
  const Local<> first = parse_sid(new_launch_sid());
  const Local<> second = parse_sid(new_launch_sid());
  const Local<ACL> both = with_step(with_step(before, Action::allow_write, first.get(), true).get(),
                                    Action::deny_delete, second.get());
  print_acl(before);
  print_acl(both.get());
  for (const Local<>* launch : {&first, &second}) {
    std::puts(is_last_to_need_label(both.get(), launch->get()) ? "unlabel" : "keep");
    remove_steps(both.get(), launch->get());
    print_acl(both.get());
  }
}

void leave_a_child(const std::string& file) {
  std::wstring line =
      command_line(std::vector<std::string>{own_program(), "write-later", file}).text;
  STARTUPINFOW startup{sizeof startup};
  PROCESS_INFORMATION started{};
  require(CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr,
                         &startup, &started) != 0,
          "start a child");
}

int as_command(const std::vector<std::string>& words) {
  const std::string& verb = words[0];
  if (verb == "echo") {
    for (const std::string& word : std::span(words).subspan(1)) std::cout << word << '\0';
  }
  if (verb == "cat") std::cout << std::cin.rdbuf();
  if (verb == "complain") std::cerr << words[1];
  if (verb == "variable") std::cout << narrow(variable(widen(words[1]).c_str()));
  if (verb == "sleep") Sleep(std::stoi(words[1]));
  if (verb == "leave-a-child") leave_a_child(words[1]);
  if (verb == "write-later") {
    Sleep(1000);
    std::ofstream(words[1]) << "alive";
  }
  return verb == "exit" ? std::stoi(words[1]) : 0;
}

int take_step(const std::vector<std::string>& words) {
  const std::string& step = words[0];
  if (step == "acl") edit_in_memory();
  if (step != "run" && step != "console" && step != "crash") return as_command(words);
  std::ifstream file(words[1]);
  PlanFile plan = parse_plan(std::string(std::istreambuf_iterator<char>(file), {}));
  plan.blocks_network = false;  // Wine has no firewall
  const Journal journal(journal_folder(), plan);
  for (const AclStep& change : plan.acl) apply_acl_step(change, parse_sid(journal.sid()).get());
  if (step == "crash") TerminateProcess(GetCurrentProcess(), 9);
  std::vector<std::string> command(words.begin() + 2, words.end());
  command[0] = command[0] == "self" ? own_program() : find_program(command[0], plan.working_folder);
  return static_cast<int>(
      run_process(plan, restricted_token(plan.token, journal.sid()), command, step == "console"));
}

}  // namespace

int wmain(int count, wchar_t** given) {
  for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
  try {
    std::vector<std::string> words;
    for (int at = 1; at < count; ++at) words.push_back(narrow(given[at]));
    return take_step(words);
  } catch (const std::exception& error) {
    std::cerr << error.what();
    return 125;
  }
}
