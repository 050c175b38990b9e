#include "exec/linux/confine.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/diagnostic.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

namespace right = landlock::right;

struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scopes = 0;
};

struct [[gnu::packed]] PathBeneath {
  std::uint64_t rights = 0;
  std::int32_t descriptor = -1;
};

void allow_open_file(const Descriptor& ruleset, int file, std::uint64_t rights) {
  constexpr int path_beneath = 1;
  struct stat status {};
  if (fstat(file, &status) != 0 || S_ISLNK(status.st_mode)) return;
  const PathBeneath rule{S_ISDIR(status.st_mode) ? rights : rights & right::of_files, file};
  // Pipes and sockets have no path, so Landlock neither takes nor needs a rule for them.
  if (rule.rights != 0 &&
      syscall(SYS_landlock_add_rule, ruleset.get(), path_beneath, &rule, 0) != 0 && errno != EBADFD)
    throw_system_error("add a Landlock rule");
}

// What cannot be opened gets no rights.
void allow_path(const Descriptor& ruleset, const std::string& path, std::uint64_t rights) {
  const Descriptor file(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (file) allow_open_file(ruleset, file.get(), rights);
}

// So that `/dev/stdout` opens again, for what the stream is already open for.
void allow_standard_streams(const Descriptor& ruleset, std::uint64_t handled) {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const int mode = fcntl(stream, F_GETFL) & O_ACCMODE;
    const std::uint64_t writing = right::write_file | right::truncate | right::control_device;
    allow_open_file(
        ruleset, stream,
        handled & ((mode != O_WRONLY ? right::read_file : 0) | (mode != O_RDONLY ? writing : 0)));
  }
}

// Before Linux 5.5 a listener cannot let a call go on. The second flag does nothing here, but
// kernels before 5.7 refuse it.
constexpr unsigned listening = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;

int install_filter(std::string_view filter, unsigned flags) {
  const sock_fprog program{static_cast<unsigned short>(filter.size() / sizeof(sock_filter)),
                           reinterpret_cast<sock_filter*>(const_cast<char*>(filter.data()))};
  // Without SPEC_ALLOW, kernels before 5.16 slow the command down with mitigations.
  return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                  SECCOMP_FILTER_FLAG_SPEC_ALLOW | flags, &program));
}

}  // namespace

int kernel_landlock_abi() {
  constexpr int ask_version = 1;
  return static_cast<int>(
      std::max(syscall(SYS_landlock_create_ruleset, nullptr, 0, ask_version), 0L));
}

void forgo_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none{};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_capset, &header, none.data()) != 0)
    throw_system_error("drop privileges");
}

void apply_landlock(const landlock::Ruleset& ruleset, std::span<const OpenGrant> more) {
  constexpr std::uint64_t binding_and_connecting_tcp = 0b11;
  constexpr std::uint64_t abstract_sockets_and_signals = 0b11;
  const RulesetAttributes attributes{
      .files = ruleset.handled,
      .network = ruleset.closes_tcp ? binding_and_connecting_tcp : 0,
      .scopes = ruleset.is_scoped ? abstract_sockets_and_signals : 0};
  const Descriptor made(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!made) throw_system_error("make a Landlock ruleset");
  for (const landlock::Rule& rule : ruleset.rules) {
    if (rule.except.empty()) {
      allow_path(made, rule.path, rule.rights);
      continue;
    }
    host::real_disk().list(rule.path, [&](const host::FolderEntry& entry) {
      if (!std::binary_search(rule.except.begin(), rule.except.end(), entry.name))
        allow_path(made, child_path(rule.path, entry.name), rule.rights);
    });
  }
  for (const OpenGrant& grant : more) allow_open_file(made, grant.file.get(), grant.rights);
  allow_standard_streams(made, ruleset.handled);
  if (syscall(SYS_landlock_restrict_self, made.get(), 0) != 0) throw_system_error("apply Landlock");
}

void apply_seccomp(std::string_view filter) {
  if (install_filter(filter, 0) < 0) throw_system_error("apply seccomp");
}

bool kernel_has_listeners() {
  // It looks at the flags before it looks for the filter.
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, listening, nullptr) < 0 && errno == EFAULT;
}

Descriptor apply_seccomp_with_listener(std::string_view filter) {
  // From Linux 5.19, a signal does not interrupt a call that the listener has taken up.
  constexpr unsigned wait_killable = 1U << 5;
  const int listener = install_filter(filter, listening | wait_killable);
  return Descriptor(listener < 0 && errno == EINVAL ? install_filter(filter, listening) : listener);
}

}  // namespace vaultc::exec
