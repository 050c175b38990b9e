// Each operation is killed before its first system call, then before its second, and so on.

#ifdef __linux__

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>

#include "checkpoint/expiry.hpp"
#include "checkpoint/workbench.hpp"

namespace vaultc::testing {
namespace {

// False if `work` had finished by then.
bool kill_at_call(int call, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(1);
    raise(SIGSTOP);
    try {
      work();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  // It stops on entering each call, and on leaving it.
  for (int stops = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); ++stops) {
    if (stops == 2 * call + 1) kill(child, SIGKILL);
    ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
  }
  REQUIRE((WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0));
  return WIFSIGNALED(status);
}

void plant(const Workbench& bench) {
  for (const char* name : {"kept", "edited", "gone/file", "becomes-folder"})
    fill(bench / name, name);
  fs::create_symlink("kept", bench / "link");
}

void wreck(const Workbench& bench) {
  for (const char* name : {"gone", "becomes-folder", "link"}) fs::remove_all(bench / name);
  for (const char* name : {"edited", "becomes-folder/file", "new"}) fill(bench / name, "later");
}

TEST_CASE("a checkpoint that is killed leaves only whole ones") {
  for (const bool is_first : {true, false}) {
    int call = 0;
    for (bool was_killed = true; was_killed; ++call) {
      CAPTURE(call);
      const Workbench bench;
      plant(bench);
      const Picture first = bench.picture();
      if (!is_first) bench.take();
      wreck(bench);
      const Picture second = bench.picture();
      was_killed = kill_at_call(call, [&] { bench.take(); });
      REQUIRE(first_difference(bench.picture(), second) == "");

      bench.take();
      for (const checkpoint::Checkpoint& left : checkpoint::list(bench.subject)) {
        fs::remove_all(bench.subject.workspace);
        bench.undo(left.id);
        REQUIRE(first_difference(bench.picture(), left.id == 1 && !is_first ? first : second) ==
                "");
      }
    }
    CHECK(call > 50);
  }
}

TEST_CASE("an undo that is killed loses neither state, and the next one goes on") {
  int call = 0;
  for (bool was_killed = true; was_killed; ++call) {
    CAPTURE(call);
    const Workbench bench;
    plant(bench);
    const Picture first = bench.picture();
    bench.take();
    wreck(bench);
    const Picture wrecked = bench.picture();
    was_killed = kill_at_call(call, [&] { bench.undo(); });

    if (bench.picture() != first) bench.undo();
    REQUIRE(first_difference(bench.picture(), first) == "");
    bench.undo(2);
    REQUIRE(first_difference(bench.picture(), wrecked) == "");
  }
  CHECK(call > 100);
}

TEST_CASE("dropping old checkpoints can be killed") {
  int call = 0;
  for (bool was_killed = true; was_killed; ++call) {
    CAPTURE(call);
    const Workbench bench;
    plant(bench);
    std::map<checkpoint::Id, Picture> pictures;
    pictures[bench.take()] = bench.picture();
    wreck(bench);
    pictures[bench.take()] = bench.picture();
    was_killed = kill_at_call(call, [&] {
      checkpoint::Store store(bench.subject);
      drop_old_checkpoints(store, {}, store.read(2).time + std::chrono::days(30));
    });

    const std::vector<checkpoint::Checkpoint> left = checkpoint::list(bench.subject);
    REQUIRE((left.back().id == 2 && (was_killed || left.size() == 1)));
    for (const checkpoint::Checkpoint& one : left) {
      fs::remove_all(bench.subject.workspace);
      bench.undo(one.id);
      REQUIRE(first_difference(bench.picture(), pictures.at(one.id)) == "");
    }
  }
  CHECK(call > 50);
}

}  // namespace
}  // namespace vaultc::testing

#endif
