#include "backends/windows/windows.hpp"

#include <doctest/doctest.h>

#include "backends/plans.hpp"

using namespace vaultc;

namespace {

using Action = windows::AclStep::Action;

// Windows's access check, on a disk where the user and Everyone may do anything: the worst case.
struct AccessCheck {
  std::vector<windows::AclStep> steps;

  bool has_step_at_or_above(std::string_view path, bool grants_only) const {
    return std::ranges::any_of(steps, [&](const windows::AclStep& step) {
      return is_within(path, step.path, PathStyle::windows) &&
             (!grants_only || step.action == Action::allow_write);
    });
  }

  // A low token changes only what is labelled Low, which a grant passes down.
  bool passes_label(std::string_view path) const { return has_step_at_or_above(path, true); }

  // For the restricting SIDs: explicit entries first, then each ancestor's from the nearest; within
  // one folder, denials first. The first that speaks decides, and at last Everyone's does.
  bool passes_entries(std::string_view path, bool deleting) const {
    for (std::string_view holder = path;; holder = parent_path(holder)) {
      for (const windows::AclStep& step : steps) {
        // A grant lets what is inside be deleted, and `deny-delete` speaks only of its own path.
        const Action silent =
            deleting && holder == path ? Action::allow_write : Action::deny_delete;
        if (fold_case(step.path) == fold_case(holder) && step.action != silent)
          return step.action == Action::allow_write;
      }
      if (parent_path(holder) == holder) return true;
    }
  }

  bool can_write(std::string_view path) const {
    return passes_label(path) && passes_entries(path, false);
  }

  // By DELETE on it, or FILE_DELETE_CHILD on its parent: restricting SIDs have no say in that, but
  // every step denies it to the logon session.
  bool can_delete(std::string_view path) const {
    const std::string_view parent = parent_path(path);
    return (passes_label(path) && passes_entries(path, true)) ||
           (passes_label(parent) && !has_step_at_or_above(parent, false));
  }
};

}  // namespace

TEST_CASE("the Windows ACLs let a command write exactly what the Plan allows") {
  for (unsigned seed = 0; seed < testing::rounds(200); ++seed) {
    testing::Dice dice(seed);
    const std::string text = testing::random_path_rules(dice, R"(|"A\\B"|"c:\\ME\\notes")") +
                             testing::random_scratch_rule(dice);
    const plan::Plan plan =
        testing::plan_of(text, plan::Platform::windows, testing::random_more_policies(dice));
    const AccessCheck check{windows::acl_steps(plan)};
    for (const auto& entry : testing::some_disk().kinds) {
      const std::string path = "C:" + entry.first;
      INFO(text, path);
      const bool is_writable = plan.files.allowed(path).has(access::Access::write);
      REQUIRE(check.can_write(path) == is_writable);
      for (std::string_view held = path; !is_writable && held != "C:/"; held = parent_path(held))
        REQUIRE_FALSE(check.can_delete(held));
    }
  }
}

TEST_CASE("on Windows a scratch folder is read-only, and the plan names what it cannot hold") {
  const plan::Plan plan = testing::plan_of(
      "path_rule('~/cache', scratch = True)\npublish_port(3000)\nrequest_rule('a.test')",
      plan::Platform::windows);
  CHECK_FALSE(AccessCheck{windows::acl_steps(plan)}.can_write("C:/me/cache/a/f"));
  const std::string text = windows::compile(plan);
  CHECK(has_text(text, "publish_port(3000)"));
  CHECK(has_text(text, "request_rule("));
}

TEST_CASE("on Windows a rule is exact only if it holds with no ACL on a missing path") {
  for (unsigned seed = 0; seed < testing::rounds(100); ++seed) {
    testing::Dice dice(seed);
    const std::string text = testing::random_path_rules(dice, R"(|"~/later"|"~/cache/later")");
    const plan::Plan plan = testing::plan_of(text, plan::Platform::windows);
    const auto is_inexact = [](const plan::RuleFidelity& line) {
      return line.rule->is_written() && line.fidelity != plan::Fidelity::exact;
    };
    if (std::ranges::any_of(windows::fidelity(plan), is_inexact)) continue;
    AccessCheck check{windows::acl_steps(plan)};
    std::erase_if(check.steps, [](const windows::AclStep& step) {
      return step.path.ends_with("later") && !step.create;
    });
    for (const char* path : {"C:/me/later", "C:/me/cache/later"}) {
      INFO(text, std::string(path));
      REQUIRE(check.can_write(path) == plan.files.allowed(path).has(access::Access::write));
    }
  }
}
