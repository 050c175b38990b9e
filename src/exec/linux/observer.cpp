#include "exec/linux/observer.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <sys/un.h>

#include <bit>
#include <climits>
#include <cstring>

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

using access::Access;

constexpr std::size_t refusal_limit = 200;

// Which arguments of a call name a path; -1 where it has no such argument.
struct PathCall {
  std::string_view name;
  int folder;
  int path;
  Access access;
  int open_flags = -1;
};

constexpr PathCall path_calls[] = {
    {"rename", -1, 1, Access::write},   {"renameat", 2, 3, Access::write},
    {"renameat2", 2, 3, Access::write}, {"open", -1, 0, Access::read, 1},
    {"openat", 0, 1, Access::read, 2},  {"creat", -1, 0, Access::write},
    {"mkdir", -1, 0, Access::write},    {"mkdirat", 0, 1, Access::write},
    {"unlink", -1, 0, Access::write},   {"unlinkat", 0, 1, Access::write},
    {"rmdir", -1, 0, Access::write},    {"symlinkat", 1, 2, Access::write},
    {"fchmodat", 0, 1, Access::write},  {"execve", -1, 0, Access::execute},
    {"connect", -1, 1, Access::connect}};

std::string read_memory(pid_t process, std::uint64_t address) {
  std::string bytes(PATH_MAX, '\0');
  const iovec local{bytes.data(), bytes.size()};
  const iovec remote{std::bit_cast<void*>(address), bytes.size()};
  process_vm_readv(process, &local, 1, &remote, 1, 0);  // as much as is there
  return bytes;
}

// Empty where there is none.
std::string path_in(const seccomp_notif& call, const PathCall& shape) {
  const auto process = static_cast<pid_t>(call.pid);
  const std::string bytes = read_memory(process, call.data.args[shape.path]);
  const bool is_address = shape.access == Access::connect;
  std::string path = bytes.c_str() + (is_address ? offsetof(sockaddr_un, sun_path) : 0);
  if (path.empty() || (is_address && bytes[0] != 1)) return {};  // 1 is AF_UNIX
  if (is_absolute(path)) return path;
  const int folder = shape.folder < 0 ? AT_FDCWD : static_cast<int>(call.data.args[shape.folder]);
  return child_path(host::real_disk().link_target(
                        folder == AT_FDCWD ? format_text("/proc/{}/cwd", process)
                                           : format_text("/proc/{}/fd/{}", process, folder)),
                    path);
}

std::string as_written(const std::string& path, const plan::Plan& plan) {
  if (is_within(parent_path(path), plan.workspace)) return path.substr(plan.workspace.size() + 1);
  if (const std::size_t git = path.rfind("/.git/");
      git != std::string::npos && plan.files.allowed(path.substr(0, git + 5)).has(Access::write))
    return path.substr(git + 1);
  return is_within(path, plan.home) ? "~" + path.substr(plan.home.size()) : path;
}

}  // namespace

std::vector<std::string_view> observed_calls(Observe observe) {
  std::vector<std::string_view> names;
  for (const PathCall& call : path_calls) {
    if (observe == Observe::everything ||
        (observe == Observe::renames && call.name.starts_with("rename")))
      names.push_back(call.name);
  }
  return names;
}

void Observer::report(const Refusal& refusal) {
  if (reported_.size() < refusal_limit && reported_.insert(refusal.subject).second)
    options_.refused(refusal);
}

void Observer::note_path(const std::string& path, Access access) {
  const std::string normal = normal_path(path, "/");
  if (!is_absolute(path) || is_within(normal, "/proc") || is_within(normal, "/dev/fd") ||
      normal.starts_with("/dev/std"))
    return;
  const host::Resolved found = host::resolve(host::real_disk(), path);
  const access::Ruling ruling = plan_.files.decide(found.path, access);
  const bool would_fail_anyway = found.kind == FileKind::missing
                                     ? access != Access::write
                                     : found.kind == FileKind::folder && access == Access::write;
  const bool is_own_socket =
      access == Access::connect && plan_.files.allowed(found.path).has(Access::write);
  if (ruling.decision == access::Decision::allow || would_fail_anyway || is_own_socket) return;

  constexpr std::string_view verbs[] = {"reading", "writing", "running", "connecting to"};
  const access::RuleRef rule = ruling.rules.empty() ? nullptr : ruling.rules[0];
  const bool is_protection = rule && !rule->is_written();
  const bool needs_folder =
      found.kind == FileKind::missing && !rule && parent_path(found.path) != plan_.home;
  const std::string target = starlark_quote(
      as_written(needs_folder ? std::string(parent_path(found.path)) : found.path, plan_));
  report(
      {is_protection && access == Access::write ? Refusal::Kind::protection : Refusal::Kind::path,
       format_text("{} {}", verbs[static_cast<int>(access)], found.path),
       !rule           ? "no rule grants it"
       : is_protection ? "the base profile protects it"
                       : "it is restricted by " + rule->place(),
       rule && !is_protection ? format_text("unless = [{}], on that rule", target)
                              : format_text("path_rule({}, \"{}\")", target, name_of(access))});
}

void Observer::note_syscall(std::string_view name) {
  const access::Ruling ruling = plan_.syscalls.decide(name);
  const bool is_written = !ruling.rules.empty() && ruling.decision != access::Decision::allow;
  report({Refusal::Kind::syscall, format_text("the system call {}", name),
          is_written ? "it is forbidden by " + ruling.rules[0]->place()
                     : "the base profile leaves it out",
          is_written ? "" : format_text("syscall_rule(\"{}\")", name)});
}

void Observer::answer_one(int listener) {
  seccomp_notif call{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
  seccomp::SyscallData data{static_cast<std::uint32_t>(call.data.nr), call.data.arch};
  std::ranges::copy(call.data.args, data.arguments.begin());
  const std::uint32_t result = seccomp::evaluate(filter_, data);
  const auto known = std::ranges::find(
      access::every_syscall(), call.data.nr,
      [](const access::Syscall& entry) { return entry.number(seccomp::native_architecture); });
  const std::string_view name = known == access::every_syscall().end() ? "" : known->name;

  seccomp_notif_resp reply{.id = call.id};
  if (result != seccomp::give_allow) {
    reply.error = -static_cast<std::int32_t>(result & 0xFFFF);
    if (!name.empty()) note_syscall(name);
  } else {
    reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    const PathCall* shape = std::ranges::find(path_calls, name, &PathCall::name);
    if (shape != std::end(path_calls)) {
      const bool writes = shape->open_flags >= 0 && (call.data.args[shape->open_flags] &
                                                     (O_ACCMODE | O_CREAT | O_TRUNC)) != 0;
      note_path(path_in(call, *shape), writes ? Access::write : shape->access);
    }
  }
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace vaultc::exec
