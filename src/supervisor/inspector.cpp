#include "supervisor/inspector.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "host/descriptor_passing.hpp"
#include "supervisor/network.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::size_t certificate_size_limit = 1 << 20;
constexpr std::chrono::seconds time_for_inspector_to_end(2);
constexpr std::chrono::microseconds time_between_checks(250);

pid_t start_apart(const std::function<void()>& work) {
  return exec::start_child("start vault-gateway", [&] {
    exec::leave_the_caller();
    exec::block_only({});
    work();
  });
}

gateway::Words answer_about(const std::string& rule, const SecretReader& read_secret) {
  try {
    return message(gateway::Note::secret,
                   {rule, read_secret(parse_number<std::uint32_t>(rule).value_or(0))});
  } catch (const std::exception& error) {
    return message(gateway::Note::no_secret, {rule, error.what()});
  }
}

void serve_secrets(Descriptor socket, const SecretReader& read_secret) {
  // Such as a session's connection, whose closing somebody waits for.
  for (const int number : exec::open_descriptors()) {
    if (number != socket.get()) close(number);
  }
  gateway::Loop loop;
  gateway::Wire wire(loop, std::move(socket));
  const gateway::Task listen = [&] {
    while (const std::optional<gateway::Words> words = wire.receive())
      wire.send(answer_about(words->at(1), read_secret));
    if (wire.is_closed()) return loop.stop();
    wire.when_readable(listen);
  };
  loop.post(listen);
  loop.run();
}

bool send_whole(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  return true;
}

}  // namespace

Inspector::Inspector(const std::string& program, const gateway::InspectorSetUp& set_up,
                     const SecretReader& read_secret) {
  auto door = host::make_socket_pair();
  auto secrets = host::make_socket_pair();
  auto input = host::make_socket_pair();
  Pipe output = make_pipe();
  door_ = std::make_shared<Descriptor>(std::move(door.first));
  try {
    inspector_ = start_apart([&] {
      allow_many_descriptors();
      static_assert(gateway::inspector_door_descriptor == 3 &&
                    gateway::inspector_secrets_descriptor == 4);
      exec::renumber_descriptors(
          std::array{input.second.get(), output.write_end.get(), output.write_end.get(),
                     door.second.get(), secrets.second.get()},
          STDIN_FILENO);
      // With no variables: they may hold secrets that are none of its business.
      exec::execute(std::vector{program}, {});
    });
    input.second.reset();
    output.write_end.reset();
    if (read_secret)
      reader_ = start_apart([&] { serve_secrets(std::move(secrets.first), read_secret); });
    send_whole(input.first.get(), gateway::pack(set_up));
    shutdown(input.first.get(), SHUT_WR);
    certificate_ = read_all(output.read_end.get(), certificate_size_limit).value_or("");
    if (!certificate_.starts_with("-----BEGIN CERTIFICATE-----"))
      throw Error(ErrorCode::no_network,
                  "request and credential rules need vault-gateway, which did not start: " +
                      shorten(trim(certificate_)),
                  "it belongs beside vaultc, and needs OpenSSL 3");
  } catch (const Error&) {
    end();
    throw;
  }
}

Inspector::~Inspector() { end(); }

void Inspector::abandon() { inspector_ = reader_ = 0; }

void Inspector::end() {
  if (inspector_ != 0) {
    shutdown(door_->get(), SHUT_RDWR);
    const auto deadline = std::chrono::steady_clock::now() + time_for_inspector_to_end;
    while (waitpid(inspector_, nullptr, WNOHANG) == 0) {
      if (std::chrono::steady_clock::now() > deadline) kill(inspector_, SIGKILL);
      std::this_thread::sleep_for(time_between_checks);
    }
  }
  if (reader_ != 0 && waitpid(reader_, nullptr, WNOHANG) == 0) {
    // Its group has the source's command, if one is still running.
    kill(-reader_, SIGKILL);
    kill(reader_, SIGKILL);
    exec::wait_for(reader_);
  }
  abandon();
}

}  // namespace vaultc::supervisor
