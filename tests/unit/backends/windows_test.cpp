#include "backends/windows/windows.hpp"

#include <doctest/doctest.h>

#include "backends/plans.hpp"

using namespace vaultc;

namespace {

// Windows's access check for the launch's SID: explicit entries first, then each ancestor's from
// the nearest; within one folder, denials first. The first entry that speaks decides.
bool passes(const std::vector<windows::AclStep>& steps, std::string_view path,
            bool deleting = false) {
  using Action = windows::AclStep::Action;
  for (std::string_view holder = path;; holder = parent_path(holder)) {
    for (const windows::AclStep& step : steps) {
      if (fold_case(step.path) != fold_case(holder) ||
          (step.action == Action::deny_delete && !(deleting && holder == path)))
        continue;
      return step.action == Action::allow_write;
    }
    if (parent_path(holder) == holder) return false;
  }
}

}  // namespace

TEST_CASE("the Windows ACLs let a command write exactly what the Plan allows") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    testing::Dice dice(seed);
    const std::string text = testing::random_path_rules(dice, R"(|"A\\B"|"c:\\ME\\notes")");
    const plan::Plan plan = testing::plan_of(text, plan::Platform::windows);
    const std::vector<windows::AclStep> steps = windows::acl_steps(plan);
    for (const auto& entry : testing::some_disk().kinds) {
      const std::string path = "C:" + entry.first;
      INFO(text, path);
      const bool is_writable = plan.files.allowed(path).has(access::Access::write);
      REQUIRE(passes(steps, path) == is_writable);
      if (!is_writable && path != "C:/") REQUIRE_FALSE(passes(steps, parent_path(path), true));
    }
  }
}
