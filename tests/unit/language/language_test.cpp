#include <doctest/doctest.h>

#include "base/text.hpp"
#include "host/files.hpp"
#include "load/loader.hpp"
#include "support/golden.hpp"

using namespace vaultc;

namespace {

// The rendered error, or nothing.
std::string failure_of(const std::string& text) {
  try {
    load::load_text("p.star", text);
    return {};
  } catch (const Error& error) {
    return render(error.diagnostic());
  }
}

}  // namespace

TEST_CASE("the language's own files run") {
  const std::string prelude =
      "def same(a, b):\n    if a != b or type(a) != type(b): fail('%r is not %r' % (a, b))\n";
  for (const char* name : {"numbers", "collections", "functions", "strings"}) {
    const std::string error =
        failure_of(prelude + host::read_file(std::string("tests/language/") + name + ".star"));
    CHECK_MESSAGE(error.empty(), error);
  }
  CHECK(has_text(failure_of(prelude + "same(1, 1.0)"), "is not 1.0"));
}

TEST_CASE("errors name their place and cause") {
  const std::string cases = host::read_file("tests/language/errors.txt");
  std::string all;
  for (const std::string_view line : split(trim(cases), '\n')) {
    const std::string error = failure_of(replace_all(line, "⏎", "\n"));
    CHECK_MESSAGE(!error.empty(), line);
    all += error + "\n";
  }
  all += failure_of(std::string("\xFF\xFEx\0", 4)) + failure_of("x = '\xE9'") +
         failure_of("# a\rprefix_rule(['x'])");
  testing::check_golden("errors.txt", all);
}

TEST_CASE("a file as people save it loads like a clean one") {
  const std::string clean =
      "def f():\n    if True:\n        prefix_rule(['a', \\\n'b'], justification = '''x\ny''')\n\n "
      "   # done\nf()\n";
  for (const std::string& text :
       {clean, std::string(byte_order_mark) + clean, replace_all(clean, "\n", "\r\n"),
        replace_all(clean, "    ", "\t"), std::string(trim(clean))}) {
    const auto loader = load::load_text("p.star", text);
    const policy::CommandRule& rule = loader->policy().commands.at(0);
    CHECK(summary(rule) + rule.justification + rule.call.file_and_line() ==
          "prefix_rule([\"a\", \"b\"])x\nyp.star:3");
  }
}

TEST_CASE("each restriction of the standard library teaches, and its examples hold") {
  for (const std::string posture : {"permissive", "cautious", "paranoid"}) {
    const std::string text =
        replace_all("load('@std//postures.star', 'NAME')\nNAME()", "NAME", posture);
    const auto full = load::load_text("p.star", text, {.check_embedded_examples = true});
    const auto lean = load::load_text("p.star", text);
    for (std::size_t at = 0; at < full->policy().commands.size(); ++at) {
      const policy::CommandRule& rule = full->policy().commands[at];
      const policy::CommandRule& same = lean->policy().commands.at(at);
      CHECK(summary(rule) + rule.call.file_and_line() == summary(same) + same.call.file_and_line());
      CHECK((rule.decision == policy::Decision::allow ||
             (rule.has_example && !rule.justification.empty())));
      CHECK_FALSE(same.has_example);
    }
  }
}
