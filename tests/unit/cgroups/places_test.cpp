// Plain folders stand in for the cgroups, so this shows the choice and not what a kernel does.

#include <doctest/doctest.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "exec/linux/cgroup_places.hpp"
#include "exec/linux/cgroups.hpp"
#include "support/scratch_folder.hpp"

namespace vaultc::exec {
namespace {

TEST_CASE("in version 1, a cgroup goes beneath our own") {
  const testing::ScratchFolder top;
  top.write("pids/job/cgroup.procs");
  const std::string mounts = "30 20 0:30 / " + top / "cpu" + " rw - cgroup cgroup rw,cpu\n" +
                             "31 20 0:31 /box " + top / "pids" +
                             " rw shared:9 - cgroup cgroup rw,pids\n";
  const auto parent_for = [&](std::string_view controller, std::string_view memberships) {
    return find_cgroup_place(controller, memberships, mounts).value_or(CgroupPlace{}).parent;
  };
  CHECK(parent_for("pids", "2:cpu:/\n1:pids:/box/job\n0::/\n") == top / "pids/job");
  CHECK(parent_for("pids", "1:pids:/elsewhere/job\n") == "");
  CHECK(parent_for("memory", "1:pids:/box/job\n0::/\n") == "");
}

TEST_CASE("in version 2, it goes beside our own, if that frees the command of no limit") {
  const testing::ScratchFolder top;
  top.write("user/apps/cgroup.procs");
  top.write("user/apps/cgroup.subtree_control", "memory pids\n");
  top.write("user/apps/shell/pids.max", "500\n");
  top.write("user/apps/shell/cpu.max", "max 100000\n");
  const auto place = [&](std::string_view memberships = "0::/user/apps/shell\n") {
    return find_cgroup_place("memory", memberships,
                             "30 20 0:30 / " + top.path() + " rw - cgroup2 cgroup2 rw\n")
        .value_or(CgroupPlace{});
  };
  if (geteuid() == 0) {
    CHECK(place().parent == "");
    // Some file systems keep no attributes.
    if (setxattr((top / "user").c_str(), "user.delegate", "1", 1, 0) != 0) return;
  }
  CHECK(place().parent == top / "user/apps");
  CHECK(place().inherited_process_limit == "500");
  CHECK(place("0::/\n").parent == "");
  CHECK(place("0::/../user/apps/shell\n").parent == "");

  SUBCASE("not where our own has a limit") {
    top.write("user/apps/shell/memory.max", "1000000\n");
    CHECK(place().parent == "");
  }
  SUBCASE("not where the controller is not handed down") {
    top.write("user/apps/cgroup.subtree_control", "pids\n");
    CHECK(place().parent == "");
  }
}

TEST_CASE("a process that the machine's lack of memory killed has not met the limit") {
  const testing::ScratchFolder top;
  top.write("memory.oom_control", "under_oom 0\noom_kill 1\n");
  top.write("memory.max_usage_in_bytes", "99990000\n");
  CHECK(has_run_out_of_memory(top.path(), false, 100'000'000));
  CHECK(!has_run_out_of_memory(top.path(), false, 200'000'000));
  top.write("memory.events", "max 0\noom 0\noom_kill 1\n");
  CHECK(!has_run_out_of_memory(top.path(), true, 100'000'000));
  top.write("memory.events", "max 9\noom 1\noom_kill 1\n");
  CHECK(has_run_out_of_memory(top.path(), true, 100'000'000));
}

}  // namespace
}  // namespace vaultc::exec
