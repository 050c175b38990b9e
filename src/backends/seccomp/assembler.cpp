#include "backends/seccomp/assembler.hpp"

#include <limits>

#include "backends/seccomp/linux_values.hpp"

namespace vaultc::seccomp {
namespace {

Code give(std::uint32_t result) { return {{.opcode = Opcode::give, .operand = result}}; }

Code load(std::uint32_t offset) { return {{.opcode = Opcode::load, .operand = offset}}; }

Code joined(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Both branches end in a result, so neither needs a jump past the other.
Code branch(Opcode test, std::uint32_t operand, const Code& if_true, const Code& if_false) {
  const auto distance = static_cast<std::uint32_t>(if_false.size());
  Code head = {{.opcode = test, .operand = operand}};
  if (distance <= std::numeric_limits<std::uint8_t>::max()) {
    head[0].if_true = static_cast<std::uint8_t>(distance);
  } else {
    head[0].if_false = 1;
    head.push_back({.opcode = Opcode::jump, .operand = distance});
  }
  return joined(joined(head, if_false), if_true);
}

// Runs on past its end if a test fails.
Code code_for(const Branch& branch) {
  Code code = give(branch.result);
  for (const ArgumentTest& test : branch.tests) {
    Code check = load(argument_offset(test.argument));
    if (test.mask != every_bit)
      check.push_back({.opcode = Opcode::keep_bits, .operand = test.mask});
    check.push_back({.opcode = Opcode::if_equal,
                     .if_false = static_cast<std::uint8_t>(code.size()),
                     .operand = test.value});
    code = joined(check, code);
  }
  return code;
}

Code code_for(const Verdict& verdict) {
  Code code;
  for (const Branch& branch : verdict.branches) code = joined(std::move(code), code_for(branch));
  return joined(code, give(verdict.otherwise));
}

// Neighbouring numbers that share their code.
struct Stretch {
  std::uint32_t first = 0;
  Code code;
};

std::vector<Stretch> stretches_of(const Verdicts& verdicts) {
  std::vector<Code> by_number;
  for (const CallVerdict& call : verdicts.calls) {
    if (by_number.size() <= call.number)
      by_number.resize(call.number + 1, give(verdicts.unknown_call));
    by_number[call.number] = code_for(call.verdict);
  }
  by_number.push_back(give(verdicts.unknown_call));
  std::vector<Stretch> stretches;
  for (std::uint32_t number = 0; number < by_number.size(); ++number) {
    if (stretches.empty() || stretches.back().code != by_number[number])
      stretches.push_back({.first = number, .code = by_number[number]});
  }
  // x32 shares this architecture's value. A tracer cancels a call by making its number -1.
  if (verdicts.architecture == access::Architecture::x86_64) {
    stretches.push_back({.first = linux_values::x32_syscall_bit, .code = give(give_kill)});
    stretches.push_back({.first = every_bit, .code = give(verdicts.unknown_call)});
  }
  return stretches;
}

Code search(std::span<const Stretch> stretches) {
  if (stretches.size() == 1) return stretches[0].code;
  const std::size_t half = stretches.size() / 2;
  return branch(Opcode::if_at_least, stretches[half].first, search(stretches.subspan(half)),
                search(stretches.first(half)));
}

}  // namespace

Code assemble(const Verdicts& verdicts) {
  const Code native = joined(load(number_offset), search(stretches_of(verdicts)));
  return joined(
      load(architecture_offset),
      branch(Opcode::if_equal, audit_value(verdicts.architecture), native, give(give_kill)));
}

}  // namespace vaultc::seccomp
