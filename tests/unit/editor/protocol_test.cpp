#include <doctest/doctest.h>

#include "base/uri.hpp"
#include "editor/lsp/framing.hpp"
#include "editor/lsp/positions.hpp"
#include "support/dice.hpp"

namespace vaultc::editor {
namespace {

TEST_CASE("positions count UTF-16 units, whatever ends a line") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    testing::Dice dice(seed);
    std::string text;
    std::vector<std::pair<std::uint32_t, TextPosition>> places = {{0, {}}};
    for (int count = 0; count < 30; ++count) {
      const std::string piece = dice.pick("a|\t|é|€|😀|\n|\r\n|\rb");
      TextPosition next = places.back().second;
      next.character += piece == "😀" ? 2 : 1;
      if (piece[0] == '\n' || piece[0] == '\r') next = {next.line + 1, piece == "\rb" ? 1 : 0};
      places.emplace_back((text += piece).size(), next);
    }
    const Lines lines(text);
    for (const auto& [offset, position] : places) {
      REQUIRE(lines.position_of(offset) == position);
      REQUIRE(lines.offset_of(position) == offset);
    }
  }
}

TEST_CASE("a position outside the text, or inside a character, moves back") {
  const Lines lines("a😀b\r\nc");
  CHECK(lines.offset_of({0, 2}) == 1);
  CHECK(lines.offset_of({0, 99}) == 6);
  CHECK(lines.offset_of({99, 0}) == 9);
  CHECK(lines.offset_of({-1, -1}) == 0);
  CHECK(lines.position_of(3) == TextPosition{0, 1});
}

TEST_CASE("URIs") {
  CHECK(file_uri("/a b/é#.star") == "file:///a%20b/%C3%A9%23.star");
  CHECK(path_of("file:///a%20b/%c3%A9%23", "/here") == "/a b/é#");
  CHECK(path_of("file://localhost/a/../b%", "/here") == "/b%");
  CHECK(path_of("untitled:../x", "/here") == "/here/untitled:%2E%2E%2Fx");
}

TEST_CASE("messages are found however the bytes arrive, and after bytes that are none") {
  const std::string stream =
      framed("one") + "noise\r\n\r\n" + "Content-Length: x\r\n\r\n" +
      "Content-Length: 99999999999\r\n\r\n" + "Content-Length: 1\r\n" + framed("two") +
      "Content-Length: 9999\r\n\r\nshort" + framed("\"Content-Length: 1\"") +
      "content-length:5\r\nContent-Type: a\r\n\r\nthree" + "Content-Length: 9\r\n\r\nfou";
  for (std::size_t step = 1; step <= stream.size(); ++step) {
    MessageReader reader;
    std::string bodies;
    for (std::size_t at = 0; at < stream.size(); at += step) {
      reader.add(std::string_view(stream).substr(at, step));
      while (const std::optional<std::string> body = reader.next()) bodies += *body + ";";
    }
    REQUIRE(bodies == "one;;;;two;short;\"Content-Length: 1\";three;");
  }
}

}  // namespace
}  // namespace vaultc::editor
