#include "editor/format/format.hpp"

#include <doctest/doctest.h>

#include <set>

#include "ast/shape.hpp"
#include "ast/walk.hpp"
#include "base/format.hpp"
#include "host/files.hpp"
#include "parser/parser.hpp"
#include "random_programs.hpp"
#include "support/golden.hpp"

namespace vaultc::editor {
namespace {

std::string formatted(const std::string& text) {
  const Formatted result = format(Source("test.star", text));
  return result.text ? *result.text : render(result.errors[0]);
}

template <typename Visit>
void each_block(const std::string& text, const Visit& visit) {
  const Source source("test.star", text);
  parser::Parser parser(source);
  for (ast::Block block = parser.next(); !block.empty(); block = parser.next()) visit(block);
}

// Apart from the formatter's own check, which a fault could share with it.
std::string tree_text(const std::string& text) {
  std::string tree;
  each_block(text, [&](const ast::Block& block) {
    ast::walk(block, [&](const auto& node) {
      tree += format_text(" {}", static_cast<int>(node.kind));
      if constexpr (ast::is_a<decltype(node), ast::Parameter>) {
        tree += node.name;
      } else {
        tree += format_text(".{}/{}", static_cast<int>(node.op), node.operands.size());
      }
      if constexpr (ast::is_a<decltype(node), ast::Expression>) tree += starlark_quote(node.text);
    });
  });
  return tree;
}

std::string shape_of(const std::string& text) {
  std::string shape;
  each_block(text, [&](const ast::Block& block) { ast::append_shape(shape, block); });
  return shape;
}

TEST_CASE("the style") {
  const std::string text = formatted(host::read_file("tests/golden/editor/untidy.txt"));
  testing::check_golden("editor/tidy.txt", text);
  CHECK(formatted(text) == text);
}

TEST_CASE("it agrees with what buildifier made of the same text") {
  CHECK(formatted(host::read_file("tests/golden/editor/before-buildifier.txt")) ==
        host::read_file("tests/golden/editor/after-buildifier.txt"));
}

TEST_CASE("random programs keep their tree and comments, and a second run changes nothing") {
  for (unsigned seed = 0; seed < testing::rounds(1500); ++seed) {
    const testing::RandomProgram program(seed);
    const bool is_crlf = seed % 5 == 0;
    const std::string text = is_crlf ? replace_all(program.text(), "\n", "\r\n") : program.text();
    const Formatted once = format(Source("test.star", text));
    INFO("seed ", seed, "\n", text, "\n----\n", formatted(text));
    REQUIRE(once.text.has_value());
    const std::string result = once.text.value_or("");
    REQUIRE(tree_text(result) == tree_text(text));
    REQUIRE(formatted(result) == result);
    std::size_t at = 0;
    for (int number = 1; number <= program.comment_count(); ++number)
      REQUIRE((at = result.find(format_text("#{};", number), at)) != std::string::npos);
    if (is_crlf && contains(text, '\n'))
      REQUIRE_FALSE(contains(replace_all(result, "\r\n", ""), '\n'));
  }
}

TEST_CASE("the check before writing tells trees apart") {
  CHECK(shape_of("x=(1);y='a'") == shape_of("x = 1\ny = \"a\"\n"));
  const std::vector<std::string> different = {"a, b",
                                              "[a, b]",
                                              "a, c",
                                              "a + b",
                                              "a - b",
                                              "(a + b) * c",
                                              "a + b * c",
                                              "a\nb",
                                              "f(a)",
                                              "f(*a)",
                                              "f(k = a)",
                                              "'a'",
                                              "b'a'",
                                              "a",
                                              "a,",
                                              "if a:\n b\n c",
                                              "if a:\n b\nc",
                                              "if a: b\nelse: c",
                                              "def f(a): b\nc",
                                              "def f(a):\n b\n c",
                                              "def f(*a): b\nc",
                                              "def f(a = 1): b\nc",
                                              "def f(a: 1): b\nc",
                                              "def f(b): b\nc",
                                              "a += b",
                                              "a -= b"};
  std::set<std::string> shapes;
  for (const std::string& text : different)
    CHECK_MESSAGE(shapes.insert(shape_of(text)).second, text);
}

TEST_CASE("a byte-order mark and the line endings stay") {
  CHECK(formatted("\xEF\xBB\xBF# a \r\nif x:\r\n\ty=1") ==
        "\xEF\xBB\xBF# a\r\nif x:\r\n    y = 1\r\n");
  CHECK(formatted("").empty());
  CHECK(formatted("\n \n").empty());
  CHECK(formatted("\n# only") == "# only\n");
}

TEST_CASE("nesting cannot make the result huge") {
  std::string text;
  for (int depth = 0; depth < 190; ++depth) text += "[\n";
  for (int item = 0; item < 50'000; ++item) text += "1,";
  CHECK(has_text(formatted(text + std::string(190, ']')), "error[limit]: formatted, this file"));
}

}  // namespace
}  // namespace vaultc::editor
