#include "support/golden.hpp"

#include <doctest/doctest.h>

#include "backends/bwrap/bwrap.hpp"
#include "backends/landlock/landlock.hpp"
#include "backends/nftables/nftables.hpp"
#include "backends/plans.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "backends/seccomp/assembler.hpp"
#include "backends/seccomp/seccomp.hpp"
#include "backends/windows/windows.hpp"
#include "base/format.hpp"
#include "host/files.hpp"

using namespace vaultc;

TEST_CASE("each artifact, and its fidelity, is as its golden file says") {
  const std::string text = host::read_file("tests/golden/policy.star");
  const plan::Plan on_linux = testing::plan_of(text);
  const plan::Plan on_macos = testing::plan_of(text, plan::Platform::macos);
  const plan::Plan on_windows = testing::plan_of(text, plan::Platform::windows);
  testing::check_golden("plan.json", to_json(on_linux));
  testing::check_golden(
      "bwrap.txt",
      replace_all(shell_join(bwrap::arguments(on_linux, bwrap::mounts(on_linux))), " --", "\n--") +
          "\n");
  testing::check_golden("landlock.json", landlock::to_json(on_linux));
  testing::check_golden("seccomp.txt",
                        disassemble(seccomp::assemble(seccomp::verdicts_of(
                                        on_linux.syscalls, {access::Architecture::x86_64})),
                                    access::Architecture::x86_64));
  testing::check_golden("ruleset.nft", nftables::compile(on_linux));
  testing::check_golden("profile.sb", seatbelt::compile(on_macos));
  testing::check_golden("windows.json", windows::compile(on_windows));

  std::string table;
  const std::pair<const char*, plan::FidelityReport> reports[] = {
      {"bwrap", bwrap::fidelity(on_linux)},       {"landlock", landlock::fidelity(on_linux)},
      {"seccomp", seccomp::fidelity(on_linux)},   {"nftables", nftables::fidelity(on_linux)},
      {"seatbelt", seatbelt::fidelity(on_macos)}, {"windows", windows::fidelity(on_windows)}};
  for (const auto& [name, report] : reports) {
    for (const plan::RuleFidelity& line : report) {
      if (line.rule->is_written())
        table += format_text("{:<10}{:<14}{}\n", name, name_of(line.fidelity), line.rule->summary);
    }
  }
  testing::check_golden("fidelity.txt", table);
}
