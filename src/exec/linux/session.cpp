#include "exec/linux/session.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/preparation.hpp"
#include "exec/common/watcher.hpp"
#include "exec/linux/namespaces.hpp"
#include "exec/linux/observer.hpp"
#include "host/process.hpp"

namespace vaultc::exec {
namespace {

// bubblewrap reads the whole mount table again for each mount, and takes 9,000 arguments.
constexpr std::size_t direct_mount_limit = 150;

int keep_across_exec(int descriptor) {
  if (descriptor >= 0) fcntl(descriptor, F_SETFD, 0);
  return descriptor;
}

// Whatever a user namespace calls us.
bool may_be_hosts_root() {
  struct stat settings {};
  return stat("/proc/sys", &settings) != 0 || settings.st_uid == geteuid();
}

// Runs `work` in a new process that borrows our memory, while we wait for it to exec or end. That
// is sound while this is our only thread, and saves copying the page tables.
pid_t start_until_exec(std::function<void()> work) {
  constexpr std::size_t stack_size = 1 << 20;
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  const auto enter = [](void* task) -> int { finish_child(*static_cast<decltype(work)*>(task)); };
  const pid_t child = clone(enter, &stack[stack_size], CLONE_VM | CLONE_VFORK | SIGCHLD, &work);
  if (child < 0) throw_system_error("start the sandbox");
  return child;
}

}  // namespace

Session::Session(const plan::Plan& plan, const Layers& layers, const LaunchOptions& options)
    : plan_(plan), layers_(layers), options_(options) {
  if (layers.has_gateway(plan) || !plan.published_ports.empty())
    network_.emplace(plan, options, find_getent(plan));
  if (!plan.published_ports.empty()) publish_ports();
}

void Session::publish_ports() {
  if (!layers_.bubblewrap)
    throw Error("no-network", "--publish needs bubblewrap",
                "`vaultc doctor` shows what is missing");
  socket_channel_ = make_channel();
  for (const std::uint16_t port : plan_.published_ports) network_->publish(port);
  network_->config().inner_socket = [channel = socket_channel_.outer.get()](int family) {
    send_message(channel, Message::Kind::socket, family);
    return receive_message(channel).value_or(Message{}).descriptor;
  };
}

Order Session::make_order(const HeldSignals& signals) const {
  Order order{.command = plan_.command,
              .signal_mask = {reinterpret_cast<const char*>(&signals.original()), sizeof(sigset_t)},
              .channel = channel_.inner.get(),
              .socket_channel = socket_channel_.inner.get()};
  if (layers_.uses_landlock()) order.ruleset = landlock::compile(plan_, layers_.landlock_options());
  if (!layers_.seccomp) return order;
  seccomp::Options filtering = layers_.seccomp_options();
  order.filter = seccomp::to_bytes(seccomp::compile(plan_, filtering));
  const bool can_send_listener =
      plan_.syscalls.decide("sendmsg").decision == access::Decision::allow;
  if (options_.observe == Observe::nothing || !can_send_listener) return order;
  filtering.observed = observed_calls(options_.observe);
  filtering.notify = options_.observe == Observe::everything;
  order.observed_filter = seccomp::to_bytes(seccomp::compile(plan_, filtering));
  return order;
}

void Session::become_bubblewrap(Order order, const std::string& program) const {
  seal_descriptors();
  order.error_stream = dup(STDERR_FILENO);
  dup2(errors_.write_end.get(), STDERR_FILENO);
  keep_across_exec(order.channel);
  keep_across_exec(order.socket_channel);
  // By descriptor, since the policy may hide the program's own folder.
  const int own_program = open("/proc/self/exe", O_PATH);

  const bool has_gateway = layers_.has_gateway(plan_);
  bwrap::Options settings{.fresh_proc = layers_.fresh_proc,
                          .may_be_root = may_be_hosts_root(),
                          .own_network = !has_gateway};
  if (layers_.landlock_abi < 9) settings.hidden_sockets = host_sockets();
  const std::vector<bwrap::Mount> mounts = bwrap::mounts(plan_, settings);
  settings.staged = mounts.size() > direct_mount_limit && layers_.own_namespaces;
  std::vector<std::string> words = bwrap::arguments(plan_, mounts, settings);

  if (has_gateway || settings.staged)
    enter_namespaces((has_gateway ? CLONE_NEWNET : 0) | (settings.staged ? CLONE_NEWNS : 0));
  const bool is_redirected =
      has_gateway && open_gateway_doors(plan_, layers_.nftables, order.channel);
  if (is_redirected) {
    const std::vector<std::string> files = private_name_files();
    words.insert(
        std::min(std::ranges::find(words, "--remount-ro"), std::ranges::find(words, "--chdir")),
        files.begin(), files.end());
  }
  if (settings.staged) stage_mounts(mounts);
  order.environment = command_environment(
      plan_, has_gateway && !is_redirected ? std::optional(proxy_port) : std::nullopt);

  words.insert(words.begin(), {program, "--as-pid-1"});
  words.insert(words.end(),
               {format_text("/proc/self/fd/{}", own_program), std::string(init_argument),
                std::to_string(inherited_file(pack_order(order)))});
  execve(program.c_str(), host::c_strings(words).data(), host::c_strings({}).data());
  throw_system_error("start " + program);
}

void Session::take(Message message, const HeldSignals& signals) {
  switch (message.kind) {
    case Message::Kind::redirected_listener:
      network_.value().config().doors.redirected.push_back(std::move(message.descriptor));
      break;
    case Message::Kind::proxy_listener:
      network_.value().config().doors.proxy = std::move(message.descriptor);
      break;
    case Message::Kind::name_server:
      network_.value().config().doors.name_server = std::move(message.descriptor);
      break;
    case Message::Kind::name_server_stream:
      network_.value().config().doors.name_server_stream = std::move(message.descriptor);
      break;
    case Message::Kind::observer: listener_ = std::move(message.descriptor); break;
    case Message::Kind::ended: status_ = message.value; break;
    case Message::Kind::stopped:
      send_message(channel_.outer.get(), Message::Kind::resume,
                   signals.stop_like_command(message.value) ? 1 : 0);
      break;
    case Message::Kind::ready:
      has_started_ = true;
      if (network_) network_->start();
      break;
    default: break;
  }
}

void Session::attend(const HeldSignals& signals, const std::function<void()>& now_and_then) {
  const Descriptor signal_file(signalfd(-1, &signals.held(), SFD_CLOEXEC | SFD_NONBLOCK));
  std::optional<Observer> observer;
  while (true) {
    std::array<pollfd, 3> waiting = {{{channel_.outer.get(), POLLIN, 0},
                                      {signal_file.get(), POLLIN, 0},
                                      {listener_.get(), POLLIN, 0}}};
    if (poll(waiting.data(), waiting.size(), Watcher::interval.count()) == 0) now_and_then();
    if ((waiting[2].revents & POLLIN) != 0) {
      if (!observer)
        observer.emplace(plan_, options_, seccomp::compile(plan_, layers_.seccomp_options()));
      observer->answer_one(listener_.get());
    } else if (waiting[2].revents != 0) {
      listener_.reset();
    }
    for (signalfd_siginfo info{};
         waiting[1].revents != 0 && read(signal_file.get(), &info, sizeof info) > 0;) {
      // The terminal has signalled the command too, unless that had yet to start. A hang-up
      // reaches only the session's leader.
      const auto signal = static_cast<int>(info.ssi_signo);
      const bool is_new = info.ssi_code != SI_KERNEL || !has_started_ || signal == SIGHUP;
      if (is_for_command(signal) && is_new)
        send_message(channel_.outer.get(), Message::Kind::signal, signal);
    }
    if (waiting[0].revents == 0) continue;
    std::optional<Message> message = receive_message(channel_.outer.get());
    if (!message) return;
    take(std::move(*message), signals);
    if (status_) return;
  }
}

pid_t Session::start(const HeldSignals& signals) {
  Order order = make_order(signals);
  if (const std::optional<std::string>& program = layers_.bubblewrap)
    return start_until_exec([&] { become_bubblewrap(order, *program); });
  const pid_t child = fork();
  if (child < 0) throw_system_error("start the sandbox");
  if (child > 0) return child;
  channel_.outer.reset();
  order.environment = command_environment(plan_);
  finish_child([&] { run_init(order); });
}

std::optional<int> Session::run() {
  Watcher watcher(plan_, options_);
  const HeldSignals signals;
  const pid_t child = start(signals);
  channel_.inner.reset();
  socket_channel_.inner.reset();
  errors_.write_end.reset();

  attend(signals, [&] { watcher.check_names(); });
  // With a status comes the news that the command's processes are all gone. The kernel then takes
  // milliseconds to dismantle the namespaces, which nobody need wait for.
  int own_status = 0;
  waitpid(child, &own_status, status_ && layers_.bubblewrap ? WNOHANG : 0);
  network_.reset();
  if (!has_started_) {
    complaint_ = trim(read_all(errors_.read_end.get(), 1 << 16).value_or(""));
    return std::nullopt;
  }
  watcher.check_everything();
  return status_.value_or(own_status);
}

}  // namespace vaultc::exec
