#include "exec/linux/seccomp_listener.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "backends/seccomp/seccomp.hpp"
#include "base/format.hpp"
#include "exec/linux/call_arguments.hpp"
#include "exec/linux/command_files.hpp"
#include "exec/linux/command_sockets.hpp"
#include "exec/linux/process_tags.hpp"
#include "exec/linux/started_program.hpp"

namespace vaultc::exec {
namespace {

// Linux 6.6 can wake each side on the other's processor, which makes an answer much quicker.
void ask_for_direct_wake_ups(int notices) {
  constexpr unsigned long set_flags = _IOW(SECCOMP_IOC_MAGIC, 4, std::uint64_t);
  constexpr unsigned long sync_wake_up = 1;
  ioctl(notices, set_flags, sync_wake_up);
}

std::vector<std::string_view> call_names_by_number() {
  std::vector<std::string_view> names;
  for (const access::Syscall& call : access::every_syscall()) {
    const int number = call.number(seccomp::native_architecture);
    if (number < 0) continue;
    names.resize(std::max<std::size_t>(names.size(), number + 1));
    names[number] = call.name;
  }
  return names;
}

class SeccompListener final : public Listener {
 public:
  SeccompListener(Descriptor notices, int root, std::string_view plain_filter)
      : notices_(std::move(notices)),
        root_(root),
        plain_filter_(plain_filter.size() / sizeof(seccomp::Instruction)) {
    std::memcpy(plain_filter_.data(), plain_filter.data(), plain_filter.size());
    ask_for_direct_wake_ups(notices_.get());
  }

  int descriptor() const override { return notices_.get(); }

  std::optional<Call> receive() override {
    seccomp_notif notice{};
    if (ioctl(notices_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return std::nullopt;
    seccomp::SyscallData data{.number = static_cast<std::uint32_t>(notice.data.nr),
                              .architecture = notice.data.arch};
    std::ranges::copy(notice.data.args, data.arguments.begin());

    Call call{.id = notice.id, .thread = static_cast<pid_t>(notice.pid)};
    if (data.number < names_.size()) call.name = names_[data.number];
    if (const std::uint32_t result = seccomp::evaluate(plain_filter_, data);
        result != seccomp::give_allow) {
      call.kind = Call::Kind::refused;
      call.error = std::max(static_cast<int>(result & SECCOMP_RET_DATA), EPERM);
      // No rule would let a command limit the sandbox's first process, so there is nothing to say.
      if (call.name == "prlimit64" && data.arguments[0] == 1) call.name = {};
    } else if (would_change_tag(call.name, data.arguments)) {
      conclude(call, EPERM);
      return std::nullopt;
    } else {
      read_arguments(call, data.arguments);
    }
    return call;
  }

  void let_through(const Call& call) override {
    answer({.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
  }

  void conclude(const Call& call, int error) override { answer({.id = call.id, .error = -error}); }

  Found find(const Call& call, const std::string& path, LastLink last) const override {
    return find_for_command(root_, call.thread, path, last);
  }

  host::FileStatus status(const std::string& path) const override {
    return status_for_command(root_, path);
  }

  bool is_being_raced(const Call& call) const override {
    constexpr nlink_t links_with_one_thread = 3;  // `.`, `..` and that thread
    struct stat tasks {};
    const bool is_alone = stat(format_text("/proc/{}/task", call.thread).c_str(), &tasks) == 0 &&
                          tasks.st_nlink == links_with_one_thread;
    return !is_alone && path_changes(call);
  }

  void mark_socket(const Call& call, std::uint32_t mark) override {
    setsockopt(copy_of_socket(notices_.get(), call).get(), SOL_SOCKET, SO_MARK, &mark, sizeof mark);
  }

  SocketKind kind_of_socket(const Call& call) const override {
    int type = 0;
    socklen_t size = sizeof type;
    getsockopt(copy_of_socket(notices_.get(), call).get(), SOL_SOCKET, SO_TYPE, &type, &size);
    if (type == SOCK_STREAM) return SocketKind::stream;
    return type == SOCK_DGRAM ? SocketKind::datagram : SocketKind::other;
  }

  std::unique_ptr<StandIns> make_stand_ins() const override {
    return stand_ins_for(notices_.get());
  }

  bool is_waiting(const Call& call) const override {
    return ioctl(notices_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) == 0;
  }

  Glance glance(const Call& call) override { return glancer_.at(root_, call); }

  Starting starting(const Call& call) const override { return read_starting(root_, call); }

  std::vector<std::string> variables_of(const Call& call) const override {
    std::vector<std::string> variables;
    read_strings(call.thread, call.variables_address, variables);
    return variables;
  }

  std::string folder_of(const Call& call) const override {
    return made_absolute(call.thread, AT_FDCWD, ".");
  }

  std::unique_ptr<host::Disk> disk_of(const Call& call) const override {
    return readable_disk(root_, call.thread);
  }

  std::optional<std::uint32_t> tag_of(const Call& call) const override {
    return read_tag(call.thread);
  }

  // Had the caller gone, its number could be another process's by now.
  bool set_tag(const Call& call, std::uint32_t tag) override {
    return is_waiting(call) && write_tag(call.thread, tag);
  }

 private:
  // This fails only if the caller has gone.
  void answer(seccomp_notif_resp reply) { ioctl(notices_.get(), SECCOMP_IOCTL_NOTIF_SEND, &reply); }

  Descriptor notices_;
  int root_;
  Glancer glancer_;
  seccomp::Code plain_filter_;
  std::vector<std::string_view> names_ = call_names_by_number();
};

}  // namespace

std::unique_ptr<Listener> make_listener(Descriptor notices, int root,
                                        std::string_view plain_filter) {
  return std::make_unique<SeccompListener>(std::move(notices), root, plain_filter);
}

}  // namespace vaultc::exec
