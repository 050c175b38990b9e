#include "editor/help.hpp"

#include <doctest/doctest.h>

#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "load/embedded.hpp"
#include "load/loader.hpp"
#include "support/golden.hpp"

namespace vaultc::editor {
namespace {

Diagnostic failure_of(const std::string& call) {
  try {
    load::load_text("test.star", call, {.print = [](std::string_view) {}});
  } catch (const Error& error) {
    return error.diagnostic();
  }
  return {};
}

TEST_CASE("each builtin has help, and nothing else has") {
  const Outline builtins{std::string(builtins_name), std::string(builtins_text())};
  std::set<std::string> described = {"None", "True", "False"};
  for (const Definition& builtin : builtins.globals()) {
    described.insert(builtin.name);
    CHECK_MESSAGE(!help_for(*builtin.function, builtins).text.empty(), builtin.name);
  }
  for (const std::string_view name : load::Loader().interpreter().builtin_names())
    CHECK_MESSAGE(described.erase(std::string(name)) == 1, "src/editor/builtins.star lacks ", name);
  CHECK(join(std::vector(described.begin(), described.end()), " ") == "");
}

// A builtin's own errors tell which arguments it takes, and how many of them by position.
TEST_CASE("the help has each argument of each rule and assertion, in its place") {
  const Outline builtins{std::string(builtins_name), std::string(builtins_text())};
  for (const Definition& builtin : builtins.globals()) {
    const Help help = help_for(*builtin.function, builtins);
    const bool is_starlarks = contains(eval::universal_names(), builtin.name);
    std::vector<std::string> names;
    for (const ParameterHelp& parameter : help.parameters) {
      names.push_back(parameter.name);
      CHECK_MESSAGE((is_starlarks ? has_text(help.text, "`" + parameter.name + "`")
                                  : !parameter.text.empty()),
                    builtin.name, " does not explain ", parameter.name);
    }
    if (is_starlarks) continue;
    INFO(builtin.name);
    CHECK(failure_of(builtin.name + "(zzzzzzzzzzzzzzzzzzzz = 1)").fix ==
          (names.empty() ? "" : "it takes " + join(names, ", ")));
    const auto positional =
        std::ranges::count(help.parameters, ast::Parameter::Kind::ordinary, &ParameterHelp::kind);
    CHECK(has_text(failure_of(builtin.name + "(*range(99))").message,
                   format_text("at most {} positional", positional)));
  }
}

TEST_CASE("each public function of the standard library has a docstring") {
  for (const load::EmbeddedModule& module : load::embedded_modules()) {
    if (module.name.starts_with("private/")) continue;
    const Outline outline{std::string(module.name), std::string(module.text)};
    for (const Definition& each : outline.exports()) {
      if (each.function != nullptr)
        CHECK_MESSAGE(!help_for(*each.function, outline).text.empty(), each.name);
    }
  }
}

TEST_CASE("the docs' reference is made from the help") {
  testing::check_golden("../../docs/builtins.md", builtins_reference());
}

}  // namespace
}  // namespace vaultc::editor
