#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/policies/policy_tests.hpp"

namespace vaultc::cli {
namespace {

std::size_t count_failures(const engine::TestReport& report) {
  return std::ranges::count_if(
      report.results, [](const engine::TestResult& result) { return result.failure.has_value(); });
}

std::string test_report_text(const engine::TestReport& report) {
  constexpr std::size_t summary_limit = 160;
  std::string text;
  for (const engine::TestResult& result : report.results) {
    text += (result.failure ? "FAIL  " : "ok    ") + result.name + "\n";
    if (result.failure) text += render(*result.failure);
  }
  for (const access::RuleRef& rule : report.unreached) {
    const std::string summary = shorten(rule->summary, summary_limit);
    text += printable(format_text("not reached: {}: {}", rule->place(), summary)) + "\n";
  }
  const std::size_t failed = count_failures(report);
  return text + format_text("{} passed, {} failed\n", report.results.size() - failed, failed);
}

std::string test_report_json(const engine::TestReport& report) {
  Json tests = Json::array();
  for (const engine::TestResult& result : report.results) {
    Json entry = {{"name", result.name},
                  {"file", result.file},
                  {"line", result.line},
                  {"passed", !result.failure}};
    if (result.failure) entry["error"] = to_json(*result.failure);
    tests.push_back(std::move(entry));
  }
  Json unreached = Json::array();
  for (const access::RuleRef& rule : report.unreached)
    unreached.push_back({{"file", rule->file}, {"line", rule->line}, {"rule", rule->summary}});
  const std::size_t failed = count_failures(report);
  const Json whole = {{"passed", report.results.size() - failed},
                      {"failed", failed},
                      {"tests", tests},
                      {"unreached", unreached}};
  return dump_json(whole) + "\n";
}

int test_policy(const Arguments& arguments) {
  const engine::TestReport report = engine::run_policy_tests(engine_options(arguments));
  print(arguments.wants_json() ? test_report_json(report) : test_report_text(report));
  return count_failures(report) == 0 ? 0 : 1;
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "run a policy's own test_* functions",
          .usage = "[POLICY]",
          .details =
              "Tests call assert_command, assert_child, assert_script, assert_host, assert_request "
              "and\n"
              "assert_path. Also lists the rules that no test or example reached.\nExits with 0, 1 "
              "if a test failed, "
              "or 2.",
          .options = {format_option, workspace_option, home_option},
          .example = "vaultc test rules.star",
          .run = test_policy};
}

}  // namespace vaultc::cli
