// libseccomp's rules have no order and no "else", and what none of them matches gets the filter's
// one default. So a verdict's branches, and what they leave over, are first cut into regions that
// do not overlap. Each is a masked comparison, the only kind that can ignore an argument's high
// half.
//
// The kernel compiles a filter at every launch, at a microsecond for each instruction. Most calls
// are allowed, so that is the default, and only the others get rules. It is still an allow-list:
// libseccomp has no ranges, so a few instructions in front answer every number with no verdict.

#include "backends/seccomp/library/library.hpp"

#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <memory>
#include <set>

#include "backends/seccomp/linux_values.hpp"
#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace vaultc::seccomp {
namespace {

static_assert(give_kill == SCMP_ACT_KILL_PROCESS && give_errno == SCMP_ACT_ERRNO(0) &&
              give_notify == SCMP_ACT_NOTIFY && give_allow == SCMP_ACT_ALLOW);

constexpr unsigned level_with_notices = 5;
constexpr std::uint32_t binary_tree = 2;

struct FixedBits {
  std::uint32_t mask = 0;
  std::uint32_t value = 0;
};

// The calls whose arguments have these bits.
using Region = std::array<FixedBits, SyscallData{}.arguments.size()>;

struct Piece {
  Region region;
  std::uint32_t result = 0;
};

bool can_hold_in(const Branch& branch, const Region& region) {
  return std::ranges::all_of(branch.tests, [&](const ArgumentTest& test) {
    const FixedBits& fixed = region.at(test.argument);
    const std::uint32_t shared = test.mask & fixed.mask;
    return (test.value & shared) == (fixed.value & shared);
  });
}

std::vector<Piece> cut(const Verdict& verdict, const Region& region);

// Cuts the two halves that `bit` tells apart, unless one result covers both.
std::vector<Piece> cut_at(const Verdict& verdict, const Region& region, std::uint32_t argument,
                          std::uint32_t bit) {
  Region half = region;
  half.at(argument).mask |= bit;
  std::vector<Piece> pieces = cut(verdict, half);
  half.at(argument).value |= bit;
  const std::vector<Piece> others = cut(verdict, half);
  if (pieces.size() == 1 && others.size() == 1 && pieces[0].result == others[0].result)
    return {{.region = region, .result = pieces[0].result}};
  pieces.insert(pieces.end(), others.begin(), others.end());
  return pieces;
}

std::vector<Piece> cut(const Verdict& verdict, const Region& region) {
  const auto first = std::ranges::find_if(
      verdict.branches, [&](const Branch& branch) { return can_hold_in(branch, region); });
  if (first == verdict.branches.end()) return {{.region = region, .result = verdict.otherwise}};
  for (const ArgumentTest& test : first->tests) {
    const std::uint32_t open_bits = test.mask & ~region.at(test.argument).mask;
    if (open_bits != 0) return cut_at(verdict, region, test.argument, std::bit_floor(open_bits));
  }
  return {{.region = region, .result = first->result}};
}

// `status` is libseccomp's: an error number, negated.
void require_success(int status) {
  if (status < 0)
    throw Error(ErrorCode::sandbox,
                format_text("libseccomp cannot make the filter: {}", std::strerror(-status)));
}

void add_rule(scmp_filter_ctx filter, std::uint32_t number, const Piece& piece) {
  std::vector<scmp_arg_cmp> comparisons;
  for (unsigned argument = 0; argument < piece.region.size(); ++argument) {
    const FixedBits& fixed = piece.region[argument];
    if (fixed.mask == 0) continue;
    comparisons.push_back(
        {.arg = argument, .op = SCMP_CMP_MASKED_EQ, .datum_a = fixed.mask, .datum_b = fixed.value});
  }
  require_success(seccomp_rule_add_exact_array(filter, piece.result, static_cast<int>(number),
                                               static_cast<unsigned>(comparisons.size()),
                                               comparisons.data()));
}

// Before 2.6, libseccomp exports only to a descriptor.
Code exported(scmp_filter_ctx filter) {
  const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
  if (!file) require_success(-errno);
  require_success(seccomp_export_bpf(filter, file.get()));
  const off_t size = lseek(file.get(), 0, SEEK_CUR);
  if (size <= 0) require_success(-EIO);
  Code code(static_cast<std::size_t>(size) / sizeof(Instruction));
  if (pread(file.get(), code.data(), code.size() * sizeof(Instruction), 0) != size)
    require_success(-EIO);
  return code;
}

// Runs on past its end for a call that has a verdict, and for another ABI.
Code check_for_unknown_calls(const Verdicts& verdicts) {
  Code checks = {{.opcode = Opcode::load, .operand = number_offset}};
  const auto add_range = [&](std::uint32_t first, std::uint32_t last) {
    checks.push_back({.opcode = Opcode::if_at_least, .if_false = 2, .operand = first});
    checks.push_back({.opcode = Opcode::if_above, .if_true = 1, .operand = last});
    checks.push_back({.opcode = Opcode::give, .operand = verdicts.unknown_call});
  };
  std::set<std::uint32_t> known;
  for (const CallVerdict& call : verdicts.calls) known.insert(call.number);
  std::uint32_t next = 0;
  for (const std::uint32_t number : known) {
    if (number > next) add_range(next, number - 1);
    next = number + 1;
  }
  // x32 shares this architecture's value. A tracer cancels a call by making its number -1.
  if (verdicts.architecture == access::Architecture::x86_64) {
    add_range(next, linux_values::x32_syscall_bit - 1);
    next = every_bit;
  }
  add_range(next, every_bit);

  Code code = {
      {.opcode = Opcode::load, .operand = architecture_offset},
      {.opcode = Opcode::if_equal, .if_true = 1, .operand = audit_value(verdicts.architecture)},
      {.opcode = Opcode::jump, .operand = static_cast<std::uint32_t>(checks.size())}};
  code.insert(code.end(), checks.begin(), checks.end());
  return code;
}

}  // namespace

bool library_serves(access::Architecture architecture) {
  return seccomp_arch_native() == audit_value(architecture);
}

Code make_with_library(const Verdicts& verdicts) {
  // Or it would ask this kernel, which need not be the one that applies the filter.
  require_success(seccomp_api_set(level_with_notices));
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(give_allow),
                                                                 &seccomp_release);
  if (!filter) require_success(-ENOMEM);
  require_success(seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, give_kill));
  require_success(seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_OPTIMIZE, binary_tree));
  for (const CallVerdict& call : verdicts.calls) {
    for (const Piece& piece : cut(call.verdict, {})) {
      // It refuses a rule that repeats the default.
      if (piece.result != give_allow) add_rule(filter.get(), call.number, piece);
    }
  }
  Code code = check_for_unknown_calls(verdicts);
  std::ranges::copy(exported(filter.get()), std::back_inserter(code));
  return code;
}

}  // namespace vaultc::seccomp
