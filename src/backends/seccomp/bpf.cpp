#include "backends/seccomp/bpf.hpp"

#include <bit>

#include "base/format.hpp"

namespace vaultc::seccomp {
namespace {

std::string result_text(std::uint32_t result) {
  constexpr std::uint32_t error_bits = 0xFFFF;
  if ((result & ~error_bits) == give_errno) return format_text("errno {}", result & error_bits);
  if (result == give_allow) return "allow";
  return result == give_notify ? "notify" : "kill";
}

std::uint32_t argument_at(std::uint32_t offset) {
  return (offset - argument_offset(0)) / sizeof(std::uint64_t);
}

bool is_high_half(std::uint32_t offset) { return offset != argument_offset(argument_at(offset)); }

std::string field_text(std::uint32_t offset) {
  if (offset == number_offset) return "number";
  if (offset == architecture_offset) return "architecture";
  return format_text("argument {}{}", argument_at(offset), is_high_half(offset) ? ", high" : "");
}

std::uint32_t field_value(std::uint32_t offset, const SyscallData& call) {
  if (offset == number_offset) return call.number;
  if (offset == architecture_offset) return call.architecture;
  const std::uint64_t argument = call.arguments.at(argument_at(offset));
  return static_cast<std::uint32_t>(is_high_half(offset) ? argument >> 32 : argument);
}

// For each instruction, whether what was last loaded on the way to it is the call's number.
std::vector<bool> where_number_is_loaded(std::span<const Instruction> code) {
  std::vector<bool> is_loaded(code.size());
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    const bool stays = step.opcode == Opcode::load ? step.operand == number_offset : is_loaded[at];
    if (!stays || step.opcode == Opcode::give) continue;
    const std::size_t distance = step.opcode == Opcode::jump ? step.operand : 0;
    is_loaded.at(at + 1 + distance + step.if_true) = true;
    is_loaded.at(at + 1 + distance + step.if_false) = true;
  }
  return is_loaded;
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
      case Opcode::load: value = field_value(step.operand, call); break;
      case Opcode::keep_bits: value &= step.operand; break;
      case Opcode::jump: at += step.operand; break;
      case Opcode::if_equal: at += value == step.operand ? step.if_true : step.if_false; break;
      case Opcode::if_above: at += value > step.operand ? step.if_true : step.if_false; break;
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
  const std::vector<bool> has_number = where_number_is_loaded(code);
  std::string text;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    const auto branch = [&](const std::string& test) {
      return format_text("if {} goto {} else {}", test, at + 1 + step.if_true,
                         at + 1 + step.if_false);
    };
    const std::string operand = has_number[at] ? number_text(step.operand, architecture)
                                               : format_text("{:#x}", step.operand);
    std::string line;
    switch (step.opcode) {
      case Opcode::load: line = "load " + field_text(step.operand); break;
      case Opcode::jump: line = format_text("goto {}", at + 1 + step.operand); break;
      case Opcode::keep_bits: line = "and " + operand; break;
      case Opcode::if_equal: line = branch("== " + operand); break;
      case Opcode::if_above: line = branch("> " + operand); break;
      case Opcode::if_at_least: line = branch(">= " + operand); break;
      case Opcode::if_any_bit: line = branch("& " + operand); break;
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
