#include "inspector/service.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include <array>
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/linux/confine.hpp"
#include "host/descriptor_passing.hpp"
#include "inspector/confinement.hpp"
#include "terms.hpp"

using namespace vaultc;

namespace {

struct Heard {
  std::string by_client;
  std::string by_server;
};

// Plays the gateway for a client that sends this much, and then nothing.
Heard leave_unfinished(const std::string& start) {
  constexpr std::chrono::milliseconds moment(30);
  auto door = host::make_socket_pair();
  auto secrets = host::make_socket_pair();
  inspector::Service service({.stand_ins = testing::stand_ins}, std::move(door.second),
                             std::move(secrets.second), {moment, moment, moment, moment});
  std::thread serving([&] { service.run(); });

  auto client = host::make_socket_pair();
  auto server = host::make_socket_pair();
  auto ends = host::make_socket_pair();
  gateway::Loop loop;
  gateway::Wire wire(loop, std::move(ends.first));
  wire.send(message(gateway::Note::client, {pack(testing::usual_terms()), start}),
            client.second.get());
  wire.send(message(gateway::Note::server), server.second.get());
  host::send_with(door.first.get(), "!", std::array{ends.second.get()}, MSG_DONTWAIT);
  for (Descriptor* given : {&client.second, &server.second, &ends.second, &door.first})
    given->reset();
  const gateway::Task listen = [&] {
    while (const auto words = wire.receive()) {
      if (gateway::note_of(*words) == gateway::Note::refusal)
        wire.send(message(gateway::Note::recorded));
    }
    if (wire.is_closed()) return loop.stop();
    wire.when_readable(listen);
  };
  loop.post(listen);
  loop.run();
  serving.join();
  return {.by_client = read_all(client.first.get(), 4096).value_or(""),
          .by_server = read_all(server.first.get(), 4096).value_or("")};
}

// In a process of its own.
bool works_after(const std::function<void()>& confine, const std::function<bool()>& attempt) {
  const Pipe outcome = make_pipe();
  const pid_t child = fork();
  if (child == 0) {
    exec::finish_child([&] {
      confine();
      write_all(outcome.write_end.get(), attempt() ? "y" : "n");
    });
  }
  REQUIRE(exec::wait_for(child) == 0);
  char answer = 0;
  REQUIRE(read(outcome.read_end.get(), &answer, 1) == 1);
  return answer == 'y';
}

}  // namespace

TEST_CASE("a client that never finishes is cut off") {
  for (const char* start :
       {"", "\x16\x03\x01", "GET / HTTP/1.1\r\nHost: a.test\r\nX-Key: STANDIN\r\n"}) {
    const Heard heard = leave_unfinished(start);
    CHECK_FALSE(has_text(heard.by_server, "GET"));
    CHECK(has_text(heard.by_client, "never finished") == (start[0] == 'G'));
  }
  const std::string part = "POST / HTTP/1.1\r\nHost: a.test\r\nContent-Length: 2\r\n\r\na";
  const Heard heard = leave_unfinished(part);
  CHECK(heard.by_server == part);
  CHECK(has_text(heard.by_client, "never finished"));
}

TEST_CASE("once confined, it can open, make, connect and signal nothing") {
  const std::function<bool()> attempts[] = {
      [] { return open("/dev/null", O_RDONLY) >= 0; },
      [] { return socket(AF_UNIX, SOCK_STREAM, 0) >= 0; }, [] { return kill(getpid(), 0) == 0; },
      [] { return sendmsg(-1, nullptr, MSG_FASTOPEN) < 0 && errno != EPERM; },
      [] { return mmap(nullptr, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED; }};
  for (const auto& attempt : attempts) {
    CHECK(works_after([] {}, attempt));
    CHECK_FALSE(works_after(inspector::confine_for_good, attempt));
  }
}

TEST_CASE("a request that comes before its server does not ask for a second one") {
  auto door = host::make_socket_pair();
  auto secrets = host::make_socket_pair();
  inspector::Service service({.stand_ins = testing::stand_ins}, std::move(door.second),
                             std::move(secrets.second), {});
  std::thread serving([&] { service.run(); });

  auto client = host::make_socket_pair();
  auto ends = host::make_socket_pair();
  gateway::Loop loop;
  gateway::Wire wire(loop, std::move(ends.first));
  const std::string request = "GET / HTTP/1.1\r\nHost: a.test\r\n\r\n";
  wire.send(message(gateway::Note::client, {pack(testing::usual_terms()), request}),
            client.second.get());
  host::send_with(door.first.get(), "!", std::array{ends.second.get()}, MSG_DONTWAIT);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  CHECK_FALSE(wire.receive().has_value());

  auto server = host::make_socket_pair();
  wire.send(message(gateway::Note::server), server.second.get());
  std::string heard(request.size(), ' ');
  CHECK(recv(server.first.get(), heard.data(), heard.size(), MSG_WAITALL) > 0);
  CHECK(heard == request);
  for (Descriptor* given :
       {&client.first, &client.second, &server.first, &server.second, &ends.second, &door.first})
    given->reset();
  serving.join();
}

TEST_CASE("even without its filter, it can open no file and cannot be dumped") {
  const auto confine_but_for_the_filter = [] {
    scmp_filter_ctx pretence = seccomp_init(SCMP_ACT_ALLOW);
    const scmp_arg_cmp sets_filter{.arg = 0, .op = SCMP_CMP_EQ, .datum_a = PR_SET_SECCOMP};
    seccomp_rule_add_array(pretence, SCMP_ACT_ERRNO(0), SCMP_SYS(seccomp), 0, nullptr);
    seccomp_rule_add_array(pretence, SCMP_ACT_ERRNO(0), SCMP_SYS(prctl), 1, &sets_filter);
    seccomp_load(pretence);
    inspector::confine_for_good();
  };
  CHECK(works_after(confine_but_for_the_filter, [] { return prctl(PR_GET_DUMPABLE) == 0; }));
  CHECK(works_after(confine_but_for_the_filter, [] { return open("/", O_RDONLY) >= 0; }) ==
        (exec::kernel_landlock_abi() == 0));
}

TEST_CASE("a damaged message is an error") {
  const std::string packed = pack(testing::usual_terms());
  CHECK(pack(gateway::unpack_terms(packed)) == packed);
  for (std::size_t size = 0; size < packed.size(); ++size)
    CHECK_THROWS(gateway::unpack_terms(packed.substr(0, size)));
}
