#include "exec/linux/init.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "exec/common/network_access.hpp"
#include "exec/linux/command_process.hpp"
#include "exec/linux/inner_messages.hpp"
#include "exec/linux/processes.hpp"

namespace vaultc::exec {
namespace {

// Where `/proc` is the host's, it knows us by another number.
pid_t own_id_in_proc() {
  std::array<char, 16> text{};
  const ssize_t size = readlink("/proc/self", text.data(), text.size() - 1);
  return parse_number<pid_t>(size > 0 ? text.data() : "").value_or(getpid());
}

// As the first process, or a subreaper, we inherit each orphan in turn.
void end_descendants() {
  constexpr pid_t first_process = 1;
  constexpr pid_t all_others = -1;
  for (pid_t reaped = waitpid(-1, nullptr, WNOHANG); reaped >= 0;
       reaped = waitpid(-1, nullptr, 0)) {
    for (const pid_t target :
         getpid() == first_process ? std::vector{all_others} : children_of(getpid()))
      kill(target, SIGKILL);
  }
}

std::vector<std::string> names_of_children() {
  std::vector<std::string> names;
  for (const pid_t child : children_of(own_id_in_proc())) {
    if (!process_field(child, "State").starts_with('Z'))
      names.push_back(process_field(child, "Name"));
  }
  return names;
}

Descriptor watch_children() {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, nullptr);
  return Descriptor(signalfd(-1, &child_signal, SFD_NONBLOCK | SFD_CLOEXEC));
}

// Helpers such as `tee` in `>(tee log)` end by themselves, just after the command that they serve.
void let_children_finish() {
  constexpr std::chrono::milliseconds step{2};
  constexpr std::chrono::milliseconds grace{100};
  const auto deadline = std::chrono::steady_clock::now() + grace;
  for (pid_t reaped = 0; reaped >= 0 && std::chrono::steady_clock::now() < deadline;) {
    reaped = waitpid(-1, nullptr, WNOHANG);
    if (reaped == 0) poll(nullptr, 0, static_cast<int>(step.count()));
  }
}

class Init {
 public:
  Init(const Channel& channel, const Channel& socket_channel, pid_t command, bool keeps_leftovers)
      : channel_(channel),
        socket_channel_(socket_channel),
        command_(command),
        keeps_leftovers_(keeps_leftovers) {}

  // Until nothing is left to wait for, or vaultc has gone.
  void attend() {
    const Descriptor children = watch_children();
    std::array<pollfd, 3> waiting = {{{.fd = children.get(), .events = POLLIN},
                                      {.fd = channel_.descriptor(), .events = POLLIN},
                                      {.fd = socket_channel_.descriptor(), .events = POLLIN}}};
    auto& [from_children, from_outside, for_socket] = waiting;
    while (reap()) {
      if (poll(waiting.data(), waiting.size(), -1) < 0) continue;
      signalfd_siginfo ignored{};
      while (read(from_children.fd, &ignored, sizeof ignored) > 0) continue;
      if (for_socket.revents != 0 && !give_socket(socket_channel_)) for_socket.fd = -1;
      if (from_outside.revents != 0 && !obey()) return;
    }
  }

 private:
  // False when there is nothing more to wait for.
  bool reap() {
    std::optional<int> ending;
    int status = 0;
    pid_t child = 0;
    while ((child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
      if (child != command_) continue;
      if (!WIFSTOPPED(status)) {
        ending = status;
        continue;
      }
      ++unanswered_stops_;
      channel_.send(Inner::stopped, encode_fields({{"signal", WSTOPSIG(status)}}));
    }
    const bool has_children = child == 0;
    if (!ending) return has_children;

    command_ = 0;
    const bool goes_on = has_children && keeps_leftovers_;
    std::vector<std::string> ended_with_it;
    if (has_children && !goes_on) {
      let_children_finish();
      ended_with_it = names_of_children();
      end_descendants();
    }
    channel_.send(Inner::ended, encode_fields({{"wait_status", *ending},
                                               {"ended_with_it", ended_with_it},
                                               {"has_processes", goes_on}}));
    return goes_on;
  }

  // False if vaultc has gone.
  bool obey() {
    const std::optional<Message> message = channel_.receive();
    if (!message) return false;
    if (command_ == 0) return true;
    const Json fields = message->fields();
    if (message->kind<Inner>() == Inner::signal) {
      kill(command_, fields.at("signal").get<int>());
    } else if (--unanswered_stops_ == 0 && fields.at("continues").get<bool>()) {
      resume_if_still_stopped();
    }
    return true;
  }

  // `fg` has usually continued the command already, and a second signal could undo its next stop.
  void resume_if_still_stopped() const {
    siginfo_t change{};
    waitid(P_PID, command_, &change, WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT);
    if (change.si_pid == 0) kill(command_, SIGCONT);
  }

  const Channel& channel_;
  const Channel& socket_channel_;
  pid_t command_;  // 0 once it has ended
  bool keeps_leftovers_;
  int unanswered_stops_ = 0;
};

}  // namespace

void run_init(const Channel& channel, const Channel& socket_channel) {
  prctl(PR_SET_DUMPABLE, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  channel.send(Inner::ready);
  std::optional<Message> start = channel.receive();
  if (!start) return;
  // Until now these streams caught bubblewrap's complaints.
  dup2(start->take_descriptor(0).get(), STDOUT_FILENO);
  dup2(start->take_descriptor(1).get(), STDERR_FILENO);
  const Instructions instructions = decode_instructions(*start);

  Descriptor ready_layers = start->take_descriptor(2);

  const pid_t command = fork();
  if (command < 0) throw_system_error("start the command");
  if (command == 0) {
    finish_inner_child(channel, [&] {
      become_command(instructions.confinement, instructions.blocked_signals, ready_layers, channel);
    });
  }
  ready_layers.reset();
  // Whoever reads the command's output must see its end when the command closes it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(stream);
  Init(channel, socket_channel, command, instructions.keeps_leftovers).attend();
  end_descendants();
}

}  // namespace vaultc::exec
