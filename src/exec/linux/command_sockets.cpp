// A stand-in is one end of a pair of packet sockets, which cannot be connected anywhere else. We
// only peek at the message, since closing our end with it unread gives the other ECONNRESET. A
// resolver then gives up at once, where it might ignore a reply that has no sender's address.

#include "exec/linux/command_sockets.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <deque>

#include "base/text.hpp"
#include "exec/linux/processes.hpp"

namespace vaultc::exec {
namespace {

constexpr std::size_t most_waiting_stand_ins = 64;
constexpr std::size_t longest_message_taken = 512;

class SocketPairs final : public StandIns {
 public:
  explicit SocketPairs(int notices) : notices_(notices), ready_(epoll_create1(EPOLL_CLOEXEC)) {}

  int descriptor() const override { return ready_.get(); }

  bool replace_socket(const Call& call) override {
    const int flags = fcntl(copy_of_socket(notices_, call).get(), F_GETFL);
    std::array<int, 2> ends{};
    if (flags < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
      return false;
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    fcntl(theirs.get(), F_SETFL, flags & O_NONBLOCK);
    epoll_event interest{.events = EPOLLIN};
    const seccomp_notif_addfd swap{.id = call.id,
                                   .flags = SECCOMP_ADDFD_FLAG_SETFD,
                                   .srcfd = static_cast<std::uint32_t>(theirs.get()),
                                   .newfd = static_cast<std::uint32_t>(call.socket),
                                   .newfd_flags = O_CLOEXEC};
    if (epoll_ctl(ready_.get(), EPOLL_CTL_ADD, ours.get(), &interest) != 0 ||
        ioctl(notices_, SECCOMP_IOCTL_NOTIF_ADDFD, &swap) < 0)
      return false;
    if (waiting_.size() == most_waiting_stand_ins) waiting_.pop_front();
    waiting_.push_back(std::move(ours));
    return true;
  }

  std::vector<std::string> take_messages() override {
    std::vector<std::string> messages;
    for (Descriptor& socket : waiting_) {
      std::array<char, longest_message_taken> bytes{};
      const ssize_t size = recv(socket.get(), bytes.data(), bytes.size(), MSG_PEEK | MSG_DONTWAIT);
      if (size > 0) messages.emplace_back(bytes.data(), size);
      if (size >= 0 || errno != EAGAIN) socket.reset();
    }
    std::erase_if(waiting_, [](const Descriptor& socket) { return !socket; });
    return messages;
  }

 private:
  int notices_;
  Descriptor ready_;
  std::deque<Descriptor> waiting_;
};

}  // namespace

Descriptor copy_of_socket(int notices, const Call& call) {
  const pid_t id = parse_number<pid_t>(process_field(call.thread, "Tgid")).value_or(0);
  const Descriptor process = open_process(id);
  // Had the caller gone, its number could be another command's by now.
  if (!process || ioctl(notices, SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) != 0) return {};
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), call.socket, 0)));
}

std::unique_ptr<StandIns> stand_ins_for(int notices) {
  return std::make_unique<SocketPairs>(notices);
}

}  // namespace vaultc::exec
