#include "backends/seccomp/bpf.hpp"

#include <bit>
#include <cerrno>

#include "base/format.hpp"

namespace vaultc::seccomp {
namespace {

std::string result_text(std::uint32_t result) {
  if ((result & 0xFFFF0000) == give_errno) return format_text("errno {}", result & 0xFFFF);
  return result == give_allow ? "allow" : result == give_notify ? "notify" : "kill";
}

std::string field_text(std::uint32_t offset) {
  return offset == number_offset ? "number"
         : offset == architecture_offset
             ? "architecture"
             : format_text("argument {}", (offset - argument_offset(0)) / 8);
}

std::string number_text(std::uint32_t number, access::Architecture architecture) {
  for (const access::Syscall& call : access::every_syscall()) {
    if (call.number(architecture) == static_cast<int>(number))
      return format_text("{} ({})", number, call.name);
  }
  return format_text("{:#x}", number);
}

}  // namespace

std::uint32_t evaluate(std::span<const Instruction> code, const SyscallData& call) {
  std::uint32_t value = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    switch (step.opcode) {
      case Opcode::load:
        value = step.operand == number_offset ? call.number
                : step.operand == architecture_offset
                    ? call.architecture
                    : static_cast<std::uint32_t>(
                          call.arguments.at((step.operand - argument_offset(0)) / 8));
        break;
      case Opcode::jump: at += step.operand; break;
      case Opcode::if_equal: at += value == step.operand ? step.if_true : step.if_false; break;
      case Opcode::if_at_least: at += value >= step.operand ? step.if_true : step.if_false; break;
      case Opcode::if_any_bit:
        at += (value & step.operand) != 0 ? step.if_true : step.if_false;
        break;
      case Opcode::give: return step.operand;
    }
  }
  return give_kill;
}

std::string disassemble(std::span<const Instruction> code, access::Architecture architecture) {
  std::string text;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    const auto branch = [&](const std::string& test) {
      return format_text("if {} goto {} else {}", test, at + 1 + step.if_true,
                         at + 1 + step.if_false);
    };
    std::string line;
    switch (step.opcode) {
      case Opcode::load: line = "load " + field_text(step.operand); break;
      case Opcode::jump: line = format_text("goto {}", at + 1 + step.operand); break;
      case Opcode::if_equal: line = branch(format_text("== {:#x}", step.operand)); break;
      case Opcode::if_at_least:
        line = branch(">= " + number_text(step.operand, architecture));
        break;
      case Opcode::if_any_bit: line = branch(format_text("& {:#x}", step.operand)); break;
      case Opcode::give: line = "return " + result_text(step.operand); break;
    }
    text += format_text("{:4}  {}\n", at, line);
  }
  return text;
}

std::string to_bytes(std::span<const Instruction> code) {
  static_assert(sizeof(Instruction) == 8 && std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(code.data()), code.size_bytes()};
}

}  // namespace vaultc::seccomp
