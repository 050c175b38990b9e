#include "engine/hooks/ticket_relay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <climits>
#include <csignal>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

constexpr std::chrono::hours longest_wait{1};
constexpr int milliseconds_between_looks = 1000;
constexpr std::size_t longest_request = std::size_t{1} << 20;
constexpr std::string_view end_of_request("\0\0", 2);

// `call` carries the request, and stays open for as long as the caller lives.
constexpr const char* pipe_names[] = {"call", "input", "output", "errors", "status"};

class Pipes {
 public:
  explicit Pipes(std::string ticket_path) : stem_(std::move(ticket_path) + ".") {}

  void make() const {
    for (const char* name : pipe_names) {
      if (mkfifo((stem_ + name).c_str(), S_IRUSR | S_IWUSR) != 0)
        throw_system_error("make " + stem_ + name);
    }
  }

  // It never waits, so an end for writing is invalid unless the other end is open.
  Descriptor open_end(const char* name, int direction) const {
    Descriptor end(open((stem_ + name).c_str(), direction | O_NONBLOCK | O_CLOEXEC));
    if (end) fcntl(end.get(), F_SETFL, 0);
    return end;
  }

  void remove() const {
    for (const char* name : pipe_names) unlink((stem_ + name).c_str());
  }

 private:
  std::string stem_;
};

// As much as a pipe that has room is sure to take. Empty at the end.
std::string read_some(int descriptor) {
  std::string bytes(PIPE_BUF, '\0');
  const ssize_t count = read(descriptor, bytes.data(), bytes.size());
  bytes.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
  return bytes;
}

// The caller's folder, its PATH, and the names of its other variables.
std::string request_of_this_process() {
  std::string request = host::current_folder();
  for (const std::string& entry : host::environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (!name.empty()) request += '\0' + (name == "PATH" ? entry : name);
  }
  return request.append(end_of_request);
}

// The caller is in a sandbox, so it may leave our variables out, as Codex's settings have it do,
// but it sets only PATH.
std::vector<std::string> environment_for(std::span<const std::string_view> request) {
  std::vector<std::string> entries;
  for (const std::string_view word : request) {
    if (word.starts_with("PATH=")) entries.emplace_back(word);
  }
  for (const std::string& entry : host::environment()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (name == "HOME" || contains(request, name)) entries.push_back(entry);
  }
  return entries;
}

std::optional<std::string> await_request(const Descriptor& call, const std::string& ticket_path,
                                         std::optional<pid_t> agent) {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  std::string request;
  while (!request.ends_with(end_of_request)) {
    const bool is_wanted = ::access(ticket_path.c_str(), F_OK) == 0 &&
                           (!agent || kill(*agent, 0) == 0 || errno == EPERM);
    if (!is_wanted || std::chrono::steady_clock::now() > deadline) return std::nullopt;
    pollfd waiting{.fd = call.get(), .events = POLLIN};
    if (poll(&waiting, 1, milliseconds_between_looks) <= 0) continue;
    const std::string more = read_some(call.get());
    if (more.empty() || request.size() > longest_request) return std::nullopt;
    request += more;
  }
  return request;
}

// If the caller is killed, so is the command.
int await_command(pid_t command, const Descriptor& call) {
  constexpr int milliseconds_between_checks = 20;
  int status = 0;
  while (waitpid(command, &status, WNOHANG) == 0) {
    pollfd caller{.fd = call.get(), .events = POLLIN};
    if (poll(&caller, 1, milliseconds_between_checks) <= 0) continue;
    kill(command, SIGKILL);
    return exec::wait_for(command);
  }
  return status;
}

void serve(const Pipes& pipes, const Descriptor& call, const Descriptor& input,
           const std::string& request, const std::vector<std::string>& command) {
  const Descriptor output = pipes.open_end("output", O_WRONLY);
  const Descriptor errors = pipes.open_end("errors", O_WRONLY);
  const Descriptor status = pipes.open_end("status", O_WRONLY);
  pipes.remove();
  const std::vector<std::string_view> words = split(request, '\0');
  if (!output || !errors || !status || chdir(std::string(words[0]).c_str()) != 0) return;
  const pid_t child = fork();
  if (child < 0) return;
  if (child == 0) {
    exec::renumber_descriptors(std::array{input.get(), output.get(), errors.get()}, STDIN_FILENO);
    exec::execute(command, environment_for(std::span(words).subspan(1)));
  }
  write_all(status.get(), std::to_string(host::exit_code_of(await_command(child, call))));
}

}  // namespace

void start_relay(const Tickets& tickets, const Ticket& ticket, const std::string& program) {
  const std::string path = tickets.path_of(ticket.id);
  const Pipes pipes(path);
  pipes.make();
  const Descriptor call = pipes.open_end("call", O_RDONLY);
  const Descriptor input = pipes.open_end("input", O_RDONLY);
  // We must not end before it has left our process group, which the agent may then clear up.
  Pipe departure = make_pipe();
  const pid_t relay = fork();
  if (relay < 0 || !call || !input) throw_system_error("wait for the answer");
  if (relay == 0) {
    exec::finish_child([&] {
      exec::leave_the_caller();
      departure.write_end.reset();
      if (const auto request = await_request(call, path, ticket.agent_process))
        serve(pipes, call, input, *request,
              {program, "asked", ticket.rewriting.label, "--because", ticket.rewriting.because,
               "--ticket", ticket.id});
      pipes.remove();
    });
  }
  departure.write_end.reset();
  read_all(departure.read_end.get(), 0);
}

std::optional<int> run_through_relay(const Tickets& tickets, const Ticket& ticket) {
  const Pipes pipes(tickets.path_of(ticket.id));
  const Descriptor output = pipes.open_end("output", O_RDONLY);
  const Descriptor errors = pipes.open_end("errors", O_RDONLY);
  const Descriptor status = pipes.open_end("status", O_RDONLY);
  Descriptor input = pipes.open_end("input", O_WRONLY);
  const Descriptor call = pipes.open_end("call", O_WRONLY);
  std::signal(SIGPIPE, SIG_IGN);
  if (!call || !input || !write_all(call.get(), request_of_this_process())) return std::nullopt;

  std::array<pollfd, 5> waiting = {{{.fd = output.get(), .events = POLLIN},
                                    {.fd = errors.get(), .events = POLLIN},
                                    {.fd = STDIN_FILENO, .events = POLLIN},
                                    {.fd = status.get(), .events = POLLIN},
                                    {.fd = call.get()}}};
  auto& [from_output, from_errors, for_input, from_status, relay] = waiting;
  const auto pass_on = [](pollfd& source, int target) {
    if (source.revents == 0) return;
    const std::string bytes = read_some(source.fd);
    if (bytes.empty() || !write_all(target, bytes)) source.fd = -1;
  };
  std::string unsent;
  while (true) {
    if (poll(waiting.data(), waiting.size(), -1) <= 0) continue;
    // Output first, so that none is left when the status is taken.
    if (from_output.revents != 0 || from_errors.revents != 0) {
      pass_on(from_output, STDOUT_FILENO);
      pass_on(from_errors, STDERR_FILENO);
    } else if (from_status.revents != 0) {
      return parse_number<int>(read_some(status.get())).value_or(exec::exit_failed);
    } else if (relay.revents != 0) {
      return exec::exit_failed;
    } else if (unsent.empty()) {
      unsent = read_some(STDIN_FILENO);
      if (unsent.empty()) input.reset();
      for_input = {.fd = input.get(), .events = POLLOUT};
    } else {
      for_input = {.fd = write_all(input.get(), unsent) ? STDIN_FILENO : -1, .events = POLLIN};
      unsent.clear();
    }
  }
}

}  // namespace vaultc::engine
