#include <doctest/doctest.h>

#include "base/format.hpp"
#include "host/files.hpp"
#include "load/every_error.hpp"
#include "parser/recovery.hpp"
#include "random_programs.hpp"

namespace vaultc::editor {
namespace {

std::vector<Diagnostic> errors_in(const std::string& text) {
  load::Loader loader;
  try {
    loader.add_text("test.star", text);
  } catch (const Error& error) {
    return load::every_error(loader, error.diagnostic());
  }
  return {};
}

std::string lines_and_codes(const std::string& text) {
  std::string found;
  for (const Diagnostic& error : errors_in(text))
    found += format_text("{} {}\n", error.location.line, name_of(error.code));
  return found;
}

// A line that ends in `#! CODE...` has those errors, and no other line has any.
std::string marked_lines_and_codes(std::string_view text) {
  std::string marked;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (!has_text(line, "#!")) continue;
    for (const std::string_view code : split_words(line.substr(line.find("#!") + 2)))
      marked += format_text("{} {}\n", number, code);
  }
  return marked;
}

TEST_CASE("each mistake is reported once, at its line") {
  const std::string cases =
      replace_all(host::read_file("tests/language/recovery.txt"), "\n---\n", "\n\f");
  for (const std::string_view part : split(cases, '\f')) {
    const std::string text(part);
    INFO(text);
    CHECK(lines_and_codes(text) == marked_lines_and_codes(text));
    CHECK(lines_and_codes("\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")) ==
          marked_lines_and_codes(text));
  }
}

TEST_CASE("how a file was saved is one error") {
  CHECK(lines_and_codes("a = 1\rb = 2\rc = 3\r") == "1 bad-character\n");
  CHECK(lines_and_codes("a = 1\nb = '\xFF'\nc = '\xFF'") == "2 encoding\n");
}

TEST_CASE("past the limit, the last error says that there are more") {
  std::string text;
  for (std::size_t line = 0; line < parser::error_limit + 10; ++line) text += "a = = 1\n";
  const std::vector<Diagnostic> errors = errors_in(text);
  REQUIRE(errors.size() == parser::error_limit + 1);
  CHECK(errors.back().code == ErrorCode::limit);
}

TEST_CASE("whatever is damaged, recovery gets to the end and finds a later error") {
  for (unsigned seed = 0; seed < testing::rounds(1500); ++seed) {
    std::string text = testing::RandomProgram(seed).text();
    testing::Dice dice(seed);
    for (std::size_t count = 1 + dice.below(3); count > 0; --count)
      text.replace(dice.below(text.size() + 1), dice.below(3),
                   dice.pick("|(|]|\"|,|:|\n|\n  |$| while |=|\\"));
    if (!is_utf8(text) || has_text(text, "\"\"\"") || has_text(text, "'''")) continue;
    const Source source("test.star", text + "\n\npass\ndef last(): 1 +\n");
    INFO("seed ", seed, "\n", source.text());
    const parser::Recovery found = parser::parse_with_recovery(source, [](const ast::Block&) {});
    REQUIRE(found.reached_end);
    REQUIRE(found.errors.back().location.excerpt == "def last(): 1 +");
  }
}

}  // namespace
}  // namespace vaultc::editor
