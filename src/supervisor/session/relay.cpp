#include "supervisor/session/relay.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/json.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "host/remove_tree.hpp"
#include "supervisor/session/sockets.hpp"

namespace vaultc::supervisor {
namespace {

enum class Relayed : std::int32_t {
  request,  // `words`, `folder`; the three streams, and the temporary folder
  signal,   // `number`
  ending,   // `status`, an exit code
};

constexpr int stream_count = 3;
constexpr int seconds_to_wait_for_sender = 20;
constexpr std::array passed_signals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

[[noreturn]] void become_worker(exec::Message& message, const Relay::Server& server) {
  exec::finish_child([&] {
    setpgid(0, 0);
    for (int stream = 0; stream < stream_count; ++stream) {
      if (dup2(message.take_descriptor(stream).get(), stream) < 0)
        throw_system_error("take over the agent's streams");
    }
    const Json fields = message.fields();
    _exit(server({.words = fields.at("words"),
                  .folder = fields.at("folder"),
                  .temporary_folder = message.take_descriptor(stream_count)}));
  });
}

// Gives its `wait` status. If the sender is killed, so is the worker, and with it its command.
int attend(pid_t worker, const exec::Channel& sender) {
  exec::HeldSignals signals;
  signals.catch_them();
  int status = 0;
  while (waitpid(worker, &status, WNOHANG) == 0) {
    std::vector<pollfd> sources = {{.fd = sender.descriptor(), .events = POLLIN}};
    signals.wait(sources, std::nullopt);
    if (sources[0].revents == 0) continue;
    const std::optional<exec::Message> message = sender.receive();
    if (!message || message->kind<Relayed>() != Relayed::signal) {
      kill(-worker, SIGKILL);
      return exec::wait_for(worker);
    }
    const int number = message->fields().at("number");
    if (contains(passed_signals, number)) kill(worker, number);
  }
  return status;
}

void serve_one(exec::Channel sender, const Relay::Server& server) {
  limit_patience(sender, seconds_to_wait_for_sender);
  std::optional<exec::Message> request = sender.receive();
  if (!request || request->kind<Relayed>() != Relayed::request) return;
  const pid_t worker = fork();
  if (worker < 0) throw_system_error("serve the agent");
  if (worker == 0) {
    sender.close();
    become_worker(*request, server);
  }
  setpgid(worker, worker);  // as it does itself, so that neither has to be first
  request.reset();
  const int status = host::exit_code_of(attend(worker, sender));
  sender.send(Relayed::ending, exec::encode_fields({{"status", status}}));
}

void serve_all(Descriptor listener, Descriptor lifeline, const Relay::Server& server) {
  std::signal(SIGCHLD, SIG_IGN);  // the kernel then clears our children away
  std::array<pollfd, 2> sources = {
      {{.fd = listener.get(), .events = POLLIN}, {.fd = lifeline.get(), .events = POLLIN}}};
  auto& [from_listener, from_lifeline] = sources;
  while (from_lifeline.revents == 0) {
    if (poll(sources.data(), sources.size(), -1) <= 0 || from_listener.revents == 0) continue;
    Descriptor accepted(accept(listener.get(), nullptr, nullptr));
    if (!accepted || fork() != 0) continue;
    exec::finish_child([&] {
      listener.reset();
      lifeline.reset();
      std::signal(SIGCHLD, SIG_DFL);
      serve_one(exec::Channel(std::move(accepted)), server);
    });
  }
}

std::string new_folder(const std::string& home) {
  const std::string holder = child_path(parent_path(sessions_folder(home)), "agents");
  host::make_folders(holder, 0700);
  std::string name = child_path(holder, "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw_system_error("make a folder in " + holder);
  return host::locate(name).path;
}

}  // namespace

Relay::Relay(const std::string& home, const Server& server) : folder_(new_folder(home)) {
  Descriptor listener = listen_at(socket());
  Pipe lifeline = make_pipe();
  const pid_t go_between = fork();
  if (go_between < 0) throw_system_error("start the agent's relay");
  if (go_between == 0) {
    // Twice, so that what it leaves running is nobody's to wait for.
    exec::finish_child([&] {
      exec::leave_the_caller();
      if (fork() != 0) return;
      lifeline.write_end.reset();
      serve_all(std::move(listener), std::move(lifeline.read_end), server);
      host::remove_tree(folder_);
    });
  }
  exec::wait_for(go_between);
  lifeline_ = std::move(lifeline.write_end);
}

std::string Relay::socket() const { return child_path(folder_, "socket"); }

std::optional<int> hand_to_relay(std::span<char*> words) {
  const std::string pointer = child_path(recipe::own_files_folder, relay_pointer_name);
  if (::access(pointer.c_str(), F_OK) != 0) return std::nullopt;
  const Error gone(ErrorCode::session, "the `vaultc agent` that runs this agent does not answer");
  const exec::Channel relay = connect_to(host::read_file(pointer));
  const Descriptor temporary_folder(open("/tmp", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const std::array descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO,
                                  temporary_folder.get()};
  exec::HeldSignals signals;
  const std::string fields =
      exec::encode_fields({{"words", std::vector<std::string>(words.begin(), words.end())},
                           {"folder", host::current_folder()}});
  if (!relay || !relay.send(Relayed::request, fields, descriptors)) throw Error(gone);

  std::vector<pollfd> sources = {{.fd = relay.descriptor(), .events = POLLIN}};
  for (std::vector<exec::Signal> came = signals.catch_them(); sources[0].revents == 0;
       came = signals.wait(sources, std::nullopt)) {
    for (const exec::Signal signal : came)
      relay.send(Relayed::signal, exec::encode_fields({{"number", signal.number}}));
  }
  const std::optional<exec::Message> ending = relay.receive();
  if (!ending) throw Error(gone);
  return ending->fields().at("status").get<int>();
}

}  // namespace vaultc::supervisor
