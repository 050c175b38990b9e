#include "backends/seccomp/seccomp.hpp"

#include "base/text.hpp"

namespace vaultc::seccomp {
namespace {

using access::Decision;

// Linux's values, which are the same on both architectures.
constexpr std::uint32_t not_permitted = give_errno | 1;
constexpr std::uint32_t busy = give_errno | 16;
constexpr std::uint32_t invalid_argument = give_errno | 22;
constexpr std::uint32_t no_such_call = give_errno | 38;
constexpr std::uint32_t no_such_family = give_errno | 97;
constexpr std::uint32_t new_namespace_flags = 0x7E020000;
constexpr std::uint32_t new_time_namespace_flag = 0x80;
constexpr std::uint32_t x32_bit = 0x40000000;
constexpr std::uint32_t terminal_injection[] = {0x5412, 0x541C};  // TIOCSTI, TIOCLINUX
constexpr std::uint32_t unix_family = 1;
constexpr std::uint32_t internet_families[] = {2, 10};
constexpr std::uint32_t netlink_family = 16;
constexpr std::uint32_t routing_protocol[] = {0};

// Every `prctl` option that concerns only the calling process; not PR_SET_MM, nor later ones.
constexpr std::uint32_t process_options[] = {
    1,  2,  3,  4,  7,  8,  15, 16, 21, 22, 23, 24, 25,         27,         28,        29, 30,
    31, 32, 33, 34, 36, 37, 38, 39, 40, 41, 42, 47, 50,         51,         52,        53, 54,
    55, 56, 60, 61, 63, 64, 65, 66, 74, 75, 76, 78, 0x41555856, 0x53564D41, 0x59616D61};

// O_WRONLY, O_RDWR, O_CREAT and O_TRUNC.
constexpr std::uint32_t writing_open_flags = 01 | 02 | 0100 | 01000;
constexpr std::uint32_t new_listener_flag = 1U << 3;
// `openat2` keeps its flags in memory, so each use of it counts.
constexpr std::string_view changing_calls =
    "creat openat2 truncate mkdir mkdirat mknod mknodat link linkat symlink symlinkat rename "
    "renameat renameat2 unlink unlinkat rmdir connect";
constexpr std::string_view reading_calls = "open openat execve";

Code give(std::uint32_t result) { return {{Opcode::give, 0, 0, result}}; }

Code joined(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Both branches end in a result, so neither needs a jump past the other.
Code branch(Opcode test, std::uint32_t operand, const Code& if_true, const Code& if_false) {
  const auto distance = static_cast<std::uint32_t>(if_false.size());
  const Code head = distance <= 0xFF ? Code{{test, static_cast<std::uint8_t>(distance), 0, operand}}
                                     : Code{{test, 0, 1, operand}, {Opcode::jump, 0, 0, distance}};
  return joined(joined(head, if_false), if_true);
}

Code if_one_of(std::uint32_t argument, std::span<const std::uint32_t> values, const Code& if_true,
               const Code& if_false) {
  Code code = {{Opcode::load, 0, 0, argument_offset(argument)}};
  for (std::size_t at = 0; at < values.size(); ++at) {
    code.push_back({Opcode::if_equal,
                    static_cast<std::uint8_t>(values.size() - at - 1 + if_false.size()), 0,
                    values[at]});
  }
  return joined(joined(code, if_false), if_true);
}

Code if_any_bit(std::uint32_t argument, std::uint32_t bits, const Code& if_true,
                const Code& if_false) {
  return joined({{Opcode::load, 0, 0, argument_offset(argument)}},
                branch(Opcode::if_any_bit, bits, if_true, if_false));
}

struct Stretch {
  std::uint32_t first = 0;
  Code code;
};

Code search(std::span<const Stretch> stretches) {
  if (stretches.size() == 1) return stretches[0].code;
  const std::size_t half = stretches.size() / 2;
  return branch(Opcode::if_at_least, stretches[half].first, search(stretches.subspan(half)),
                search(stretches.first(half)));
}

class Assembler {
 public:
  Assembler(const access::Syscalls& rules, const Options& options)
      : rules_(rules), options_(options) {}

  Code assemble() const {
    std::vector<const access::Syscall*> by_number;
    for (const access::Syscall& call : access::every_syscall()) {
      const int number = call.number(options_.architecture);
      if (number < 0) continue;
      by_number.resize(std::max<std::size_t>(by_number.size(), number + 2));
      by_number[number] = &call;
    }
    std::vector<Stretch> stretches;
    for (std::uint32_t number = 0; number < by_number.size(); ++number) {
      Code code = by_number[number] == nullptr ? unlisted() : code_for(*by_number[number]);
      if (stretches.empty() || stretches.back().code != code)
        stretches.push_back({number, std::move(code)});
    }
    // Another ABI numbers its calls differently. x32 shares this one's architecture value.
    const Code native =
        joined({{Opcode::load, 0, 0, number_offset}},
               branch(Opcode::if_at_least, x32_bit, give(give_kill), search(stretches)));
    return joined(
        {{Opcode::load, 0, 0, architecture_offset}},
        branch(Opcode::if_equal, audit_value(options_.architecture), native, give(give_kill)));
  }

 private:
  Code refuse(std::uint32_t result) const {
    return give(options_.notices == Notices::none ? result : give_notify);
  }

  Code permit(std::string_view name) const {
    if (options_.notices == Notices::none) return give(give_allow);
    if (is_listed(changing_calls, name) ||
        (options_.notices == Notices::everything && is_listed(reading_calls, name)))
      return give(give_notify);
    if (name == "open" || name == "openat")
      return if_any_bit(name == "open" ? 1 : 2, writing_open_flags, give(give_notify),
                        give(give_allow));
    // Once ours had gone, a listener of the command's own could let the refused calls through.
    if (name == "seccomp") return if_any_bit(1, new_listener_flag, give(busy), give(give_allow));
    return give(give_allow);
  }
  Code unlisted() const {
    return rules_.unlisted == access::UnlistedSyscall::kill ? give(give_kill)
                                                            : refuse(no_such_call);
  }

  Code socket_code(const Code& allow) const {
    std::vector<std::uint32_t> families;
    if (!options_.refuse_unix_sockets) families.push_back(unix_family);
    if (!options_.refuse_internet_sockets)
      families.insert(families.end(), std::begin(internet_families), std::end(internet_families));
    const Code other = give(no_such_family);
    return if_one_of(
        0, families, allow,
        if_one_of(0, {&netlink_family, 1}, if_one_of(2, routing_protocol, allow, other), other));
  }

  // A pair of datagram sockets can still send to any path.
  Code socket_pair_code(const Code& allow) const {
    constexpr std::uint32_t connected_type_bit = 1;  // set in SOCK_STREAM and SOCK_SEQPACKET,
    constexpr std::uint32_t datagram_type_bit = 2;   // and this in SOCK_DGRAM and SOCK_RAW
    const Code other = give(no_such_family);
    const Code by_type =
        if_any_bit(1, datagram_type_bit, other, if_any_bit(1, connected_type_bit, allow, other));
    return if_one_of(0, {&unix_family, 1}, options_.refuse_unix_sockets ? by_type : allow, other);
  }

  Code code_for(const access::Syscall& call) const {
    const access::Ruling ruling = rules_.decide(call);
    if (ruling.decision != Decision::allow) {
      if (!ruling.rules.empty()) return refuse(not_permitted);
      return call.name == "clone3" || call.name.starts_with("io_uring") ? give(no_such_call)
                                                                        : unlisted();
    }
    Code allow = permit(call.name);
    if (call.name == "ioctl") return if_one_of(1, terminal_injection, give(not_permitted), allow);
    if (call.name == "socket") return socket_code(allow);
    if (call.name == "socketpair") return socket_pair_code(allow);
    if (std::ranges::any_of(rules_.entries, [&](const access::SyscallEntry& entry) {
          return entry.name == call.name && entry.standing == access::Standing::trusted;
        })) {
      return allow;  // a rule that names the call lifts the limits on its arguments
    }
    if (call.name == "clone")
      return if_any_bit(0, new_namespace_flags, refuse(not_permitted), allow);
    if (call.name == "unshare")
      return if_any_bit(0, new_namespace_flags | new_time_namespace_flag, refuse(not_permitted),
                        allow);
    if (call.name == "prctl") return if_one_of(0, process_options, allow, give(invalid_argument));
    return allow;
  }

  const access::Syscalls& rules_;
  const Options& options_;
};

}  // namespace

Code compile(const plan::Plan& plan, const Options& options) {
  return Assembler(plan.syscalls, options).assemble();
}

plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options) {
  return grade_rules(plan, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::syscall) return {};
    if (rule.kind == plan::RuleKind::host && options.refuse_internet_sockets)
      return {plan::Fidelity::stricter, "the network is off"};
    const bool only_connects =
        !rule.paths.empty() && rule.paths[0]->access == access::AccessSet{access::Access::connect};
    if (only_connects && options.refuse_unix_sockets)
      return {plan::Fidelity::stricter, "no Unix socket can be opened"};
    return {plan::Fidelity::not_enforced, "a filter sees only system calls"};
  });
}

}  // namespace vaultc::seccomp
