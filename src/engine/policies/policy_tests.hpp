#pragma once

// Runs a policy's own `test_*` functions, and finds the rules that they leave untried.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/options.hpp"

namespace vaultc::engine {

struct TestResult {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::optional<Diagnostic> failure;
};

struct TestReport {
  std::vector<TestResult> results;
  // The user's own rules, of the kinds that a test can reach, that no test or example did.
  std::vector<access::RuleRef> unreached;
};

// Is given a test before it runs. If unset, all run.
using TestFilter = std::function<bool(const TestResult&)>;

// The tests are of the policy as written, trusted or not, since no command runs.
TestReport run_policy_tests(Options options, const TestFilter& is_wanted = {});

}  // namespace vaultc::engine
