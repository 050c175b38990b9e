#pragma once

// Classic BPF as seccomp takes it. It needs no Linux header, so it compiles on any host.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "access/syscalls.hpp"

namespace vaultc::seccomp {

enum class Opcode : std::uint16_t {
  load = 0x20,
  keep_bits = 0x54,
  jump = 0x05,
  if_equal = 0x15,
  if_above = 0x25,
  if_at_least = 0x35,
  if_any_bit = 0x45,
  give = 0x06
};

// Laid out as the kernel's `sock_filter`. Jumps count the instructions to skip.
struct Instruction {
  Opcode opcode = Opcode::give;
  std::uint8_t if_true = 0;
  std::uint8_t if_false = 0;
  std::uint32_t operand = 0;

  bool operator==(const Instruction&) const = default;
};

using Code = std::vector<Instruction>;

inline constexpr std::uint32_t give_kill = 0x80000000;  // the whole process
inline constexpr std::uint32_t give_errno = 0x00050000;
inline constexpr std::uint32_t give_notify = 0x7FC00000;
inline constexpr std::uint32_t give_allow = 0x7FFF0000;

inline constexpr std::uint32_t number_offset = 0;
inline constexpr std::uint32_t architecture_offset = 4;
// Of the low 32 bits; the high ones follow.
constexpr std::uint32_t argument_offset(std::uint32_t index) { return 16 + 8 * index; }

constexpr std::uint32_t audit_value(access::Architecture architecture) {
  constexpr std::uint32_t audit_arch_x86_64 = 0xC000003E;
  constexpr std::uint32_t audit_arch_aarch64 = 0xC00000B7;
  return architecture == access::Architecture::x86_64 ? audit_arch_x86_64 : audit_arch_aarch64;
}

struct SyscallData {
  std::uint32_t number = 0;
  std::uint32_t architecture = 0;
  std::array<std::uint64_t, 6> arguments{};
};

// What the kernel would answer.
std::uint32_t evaluate(std::span<const Instruction> code, const SyscallData& call);
std::string disassemble(std::span<const Instruction> code, access::Architecture architecture);
std::string to_bytes(std::span<const Instruction> code);

}  // namespace vaultc::seccomp
