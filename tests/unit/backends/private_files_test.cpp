#include <doctest/doctest.h>

#include "backends/bwrap/bwrap.hpp"
#include "backends/plans.hpp"

using namespace vaultc;

namespace {

const std::vector<bwrap::PrivateFile> private_notes = {{.path = "/me/notes", .descriptor = 7}};

std::string arguments_with_private_notes(const std::string& policy) {
  const plan::Plan plan = testing::plan_of(policy);
  const bwrap::Options options{.private_files = private_notes};
  return shell_join(bwrap::arguments(plan, bwrap::mounts(plan, options), options));
}

}  // namespace

TEST_CASE("a private file replaces only what the Plan shows") {
  constexpr std::string_view mounted = "--ro-bind-data 7 /me/notes";
  CHECK(has_text(arguments_with_private_notes(""), mounted));
  CHECK_FALSE(
      has_text(arguments_with_private_notes("path_rule('~/notes', 'read', 'deny')"), mounted));
  CHECK_FALSE(has_text(arguments_with_private_notes("defaults(read_outside = False)"), mounted));
}

TEST_CASE("a grant to write a file that has a private copy is stricter") {
  const plan::Plan plan = testing::plan_of("path_rule('~/notes', 'write')");
  const auto written_grade = [](const plan::FidelityReport& report) {
    const auto is_written = [](const plan::RuleFidelity& line) { return line.rule->is_written(); };
    return std::ranges::find_if(report, is_written)->fidelity;
  };
  CHECK(written_grade(bwrap::fidelity(plan)) == plan::Fidelity::exact);
  CHECK(written_grade(bwrap::fidelity(plan, false, private_notes)) == plan::Fidelity::stricter);
}
