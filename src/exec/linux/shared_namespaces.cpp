// A session's namespaces, held by a first process that is the keeper's child. When that process
// ends, the kernel ends every other, so nothing can outlive the keeper. No command can end it: the
// kernel drops the signals that its own namespace sends it, and it keeps the capabilities that
// commands lack, so none can trace it.
//
// vaultc makes these itself. bubblewrap would hide the host's files, from which each command must
// build its own view.

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "exec/common/shared_space.hpp"
#include "exec/linux/command_process.hpp"
#include "exec/linux/doors.hpp"
#include "exec/linux/inner_messages.hpp"
#include "exec/linux/joined_sandbox.hpp"
#include "exec/linux/lone_sandbox.hpp"
#include "exec/linux/netlink.hpp"
#include "exec/linux/processes.hpp"
#include "exec/linux/session_tree.hpp"
#include "exec/linux/spawn.hpp"
#include "exec/linux/user_namespace.hpp"

namespace vaultc::exec {
namespace {

void hold_namespaces(const recipe::Abilities& abilities, Ids ids, const Channel& channel,
                     const Channel& sockets) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  map_ids(ids);
  const recipe::Network network =
      abilities.nftables ? recipe::Network::redirected : recipe::Network::proxied;
  open_doors(network, nftables::shared_redirects(), channel);
  pass_marks_on(network);
  const bool has_fresh_proc = build_store(abilities.fresh_proc);
  std::signal(SIGCHLD, SIG_IGN);  // the kernel then clears away the orphans that fall to us
  channel.send(Inner::ready, encode_fields({{"fresh_proc", has_fresh_proc}}));

  std::array<pollfd, 2> waiting = {{{.fd = channel.descriptor(), .events = POLLIN},
                                    {.fd = sockets.descriptor(), .events = POLLIN}}};
  auto& [from_keeper, for_socket] = waiting;
  while (from_keeper.revents == 0) {
    if (poll(waiting.data(), waiting.size(), -1) > 0 && for_socket.revents != 0 &&
        !give_socket(sockets))
      for_socket.fd = -1;
  }
}

class SharedNamespaces final : public SharedSpace {
 public:
  SharedNamespaces() = default;
  SharedNamespaces(const SharedNamespaces&) = delete;

  ~SharedNamespaces() override {
    if (first_ == 0) return;
    kill(first_, SIGKILL);
    // It is gone only once the commands' own parents, which are outside, have waited for them.
    constexpr int milliseconds_of_patience = 2000;
    pollfd gone{.fd = entrance_.first_process.get(), .events = POLLIN};
    if (!entrance_.first_process || poll(&gone, 1, milliseconds_of_patience) > 0) wait_for(first_);
  }

  // False if this machine cannot do it.
  bool make(const recipe::Abilities& abilities) {
    ChannelPair channel = make_channel();
    ChannelPair sockets = make_channel();
    const Ids ids = Ids::own();
    try {
      first_ = fork_with(CLONE_NEWNS | session_namespaces);
    } catch (const Error&) {
      return false;
    }
    if (first_ == 0) {
      close_all_but({channel.inner.descriptor(), sockets.inner.descriptor()});
      finish_inner_child(channel.inner,
                         [&] { hold_namespaces(abilities, ids, channel.inner, sockets.inner); });
    }
    channel_ = std::move(channel.outer);
    channel.inner.close();

    std::optional<Message> doors = channel_.receive();
    const std::optional<Message> ready = channel_.receive();
    if (!doors || !ready || ready->kind<Inner>() != Inner::ready) return false;
    access_ = {.doors = doors_in(std::move(*doors)), .sockets = std::move(sockets.outer)};
    entrance_ = {.sharing = recipe::Sharing::namespaces,
                 .fresh_proc = ready->fields().at("fresh_proc"),
                 .nftables = abilities.nftables,
                 .first_process = open_process(first_)};
    return static_cast<bool>(entrance_.first_process);
  }

  const Entrance& entrance() const override { return entrance_; }
  NetworkAccess take_network_access() override { return std::move(access_); }
  int news() const override { return channel_.descriptor(); }

  std::vector<RunningProcess> processes() const override {
    const Descriptor own(
        open(format_text("/proc/{}/ns/uts", first_).c_str(), O_RDONLY | O_CLOEXEC));
    std::vector<RunningProcess> running;
    for (const pid_t id : processes_in(own, "uts")) {
      std::string words = host::real_disk().read_start(format_text("/proc/{}/cmdline", id));
      std::ranges::replace(words, '\0', ' ');
      if (id != first_)
        running.push_back({.id = innermost_id(id), .command = std::string(trim(words))});
    }
    return running;
  }

  void end_processes_of(const Descriptor& identity) override { end_processes_in(identity); }

 private:
  pid_t first_ = 0;
  Channel channel_;
  NetworkAccess access_;
  Entrance entrance_;
};

ino_t mount_namespace_of(pid_t process) {
  struct stat found {};
  return stat(format_text("/proc/{}/ns/mnt", process).c_str(), &found) == 0 ? found.st_ino : 0;
}

}  // namespace

std::unique_ptr<SharedSpace> create_shared_space(const recipe::Abilities& hoped_for) {
  recipe::Abilities abilities = hoped_for;
  for (const bool with_nftables : {hoped_for.nftables, false}) {
    abilities.nftables = with_nftables;
    auto space = std::make_unique<SharedNamespaces>();
    if (abilities.mounts && space->make(abilities)) return space;
  }
  return shared_folder();
}

std::unique_ptr<Sandbox> session_sandbox(const recipe::Abilities& abilities,
                                         const Entrance& entrance) {
  if (entrance.sharing == recipe::Sharing::namespaces)
    return std::make_unique<JoinedSandbox>(abilities, entrance);
  return std::make_unique<LoneSandbox>(abilities, entrance.temporary_folder);
}

bool is_our_peer(const Channel& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid() && mount_namespace_of(peer.pid) == mount_namespace_of(getpid());
}

}  // namespace vaultc::exec
