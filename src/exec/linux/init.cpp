#include "exec/linux/init.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/diagnostic.hpp"
#include "base/strings_blob.hpp"
#include "base/text.hpp"
#include "exec/common/preparation.hpp"
#include "exec/linux/channel.hpp"
#include "exec/linux/confine.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

std::vector<std::string> fields_of(std::string_view packed) {
  return unpack_strings(packed).value();
}

template <typename Number>
Number number_of(const std::string& text) {
  return parse_number<Number>(text).value();
}

// The filter goes in last, so that nothing here depends on what it allows.
void become_command(const Order& order) {
  seal_descriptors();
  forgo_privileges();
  if (order.ruleset) apply_landlock(*order.ruleset);
  sigset_t mask{};
  std::memcpy(&mask, order.signal_mask.data(), std::min(sizeof mask, order.signal_mask.size()));
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  Descriptor listener;
  if (!order.observed_filter.empty()) {
    prctl(PR_SET_DUMPABLE, 1);  // so that the observer can read the paths
    listener = apply_seccomp_with_listener(order.observed_filter);
  }
  if (listener) send_message(order.channel, Message::Kind::observer, 0, listener.get());
  if (!listener && !order.filter.empty()) apply_seccomp(order.filter);
  execute(order.command, order.environment);
}

// As the first process, or a subreaper, we inherit each orphan in turn.
void end_descendants() {
  const std::string own_id = std::to_string(getpid());
  for (pid_t reaped = waitpid(-1, nullptr, WNOHANG); reaped >= 0;
       reaped = waitpid(-1, nullptr, 0)) {
    if (own_id == "1") {
      kill(-1, SIGKILL);  // all else in this namespace
      continue;
    }
    host::real_disk().list("/proc", [&](const host::FolderEntry& entry) {
      const std::optional<pid_t> id = parse_number<pid_t>(entry.name);
      const std::string status =
          id ? host::real_disk().read_start(child_path("/proc", entry.name) + "/stat") : "";
      const std::vector<std::string_view> after_name =
          split_words(std::string_view(status).substr(status.rfind(')') + 1));
      if (id && after_name.size() > 1 && after_name[1] == own_id) kill(*id, SIGKILL);
    });
  }
}

// The command's status, once it has ended.
std::optional<int> reap(pid_t command, int channel, int& unanswered_stops) {
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
    if (child == command && !WIFSTOPPED(status)) return status;
    if (child != command) continue;
    ++unanswered_stops;
    send_message(channel, Message::Kind::stopped, WSTOPSIG(status));
  }
  return std::nullopt;
}

// `fg` has usually continued the command already, and a second signal could undo its next stop.
void resume_if_still_stopped(pid_t command) {
  siginfo_t change{};
  waitid(P_PID, command, &change, WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT);
  if (change.si_pid == 0) kill(command, SIGCONT);
}

// Nothing if vaultc has gone.
std::optional<int> attend(const Order& order, pid_t command) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, nullptr);
  const Descriptor children(signalfd(-1, &child_signal, SFD_NONBLOCK));
  std::array<pollfd, 3> waiting = {
      {{children.get(), POLLIN, 0}, {order.channel, POLLIN, 0}, {order.socket_channel, POLLIN, 0}}};
  for (int unanswered_stops = 0;;) {
    if (const std::optional<int> status = reap(command, order.channel, unanswered_stops))
      return status;
    if (poll(waiting.data(), waiting.size(), -1) < 0) continue;
    for (signalfd_siginfo ignored{}; read(children.get(), &ignored, sizeof ignored) > 0;) continue;
    for (const pollfd& channel : std::span(waiting).subspan(1)) {
      if (channel.revents == 0) continue;
      const std::optional<Message> message = receive_message(channel.fd);
      if (!message) return std::nullopt;
      if (message->kind == Message::Kind::signal) kill(command, message->value);
      if (message->kind == Message::Kind::resume && --unanswered_stops == 0 && message->value != 0)
        resume_if_still_stopped(command);
      if (message->kind == Message::Kind::socket)
        send_message(channel.fd, message->kind, 0,
                     Descriptor(socket(message->value, SOCK_STREAM, 0)).get());
    }
  }
}

}  // namespace

std::string pack_order(const Order& order) {
  using std::to_string;
  std::vector<std::string> fields = {pack_strings(order.command),
                                     pack_strings(order.environment),
                                     order.filter,
                                     order.observed_filter,
                                     order.signal_mask,
                                     to_string(order.channel),
                                     to_string(order.socket_channel),
                                     to_string(order.error_stream)};
  if (!order.ruleset) return pack_strings(fields);
  fields.insert(fields.end(),
                {to_string(order.ruleset->handled), to_string(int{order.ruleset->closes_tcp}),
                 to_string(int{order.ruleset->is_scoped})});
  for (const landlock::Rule& rule : order.ruleset->rules)
    fields.insert(fields.end(), {rule.path, to_string(rule.rights), pack_strings(rule.except)});
  return pack_strings(fields);
}

Order unpack_order(std::string_view packed) {
  const std::vector<std::string> fields = fields_of(packed);
  std::size_t at = 0;
  const auto next = [&] { return fields.at(at++); };
  Order order{.command = fields_of(next()),
              .environment = fields_of(next()),
              .filter = next(),
              .observed_filter = next(),
              .signal_mask = next(),
              .channel = number_of<int>(next()),
              .socket_channel = number_of<int>(next()),
              .error_stream = number_of<int>(next())};
  if (at == fields.size()) return order;
  order.ruleset = {.handled = number_of<std::uint64_t>(next()),
                   .closes_tcp = next() == "1",
                   .is_scoped = next() == "1"};
  while (at < fields.size())
    order.ruleset->rules.push_back({next(), number_of<std::uint64_t>(next()), fields_of(next())});
  return order;
}

void run_init(const Order& order) {
  if (order.error_stream >= 0) dup2(order.error_stream, STDERR_FILENO);
  prctl(PR_SET_DUMPABLE, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  send_message(order.channel, Message::Kind::ready);
  const pid_t command = fork();
  if (command < 0) throw_system_error("start the command");
  if (command == 0) finish_child([&] { become_command(order); });
  close(STDIN_FILENO);

  const std::optional<int> status = attend(order, command);
  end_descendants();
  if (status) send_message(order.channel, Message::Kind::ended, *status);
}

}  // namespace vaultc::exec
