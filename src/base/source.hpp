#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc {

// Both count from 1; a column counts characters, not bytes.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// A file's text exactly as saved (byte-order mark and CRLF included), so offsets can drive edits.
class Source {
 public:
  Source(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  bool is_embedded() const { return name_.starts_with("@std//"); }

  std::uint32_t line_number(std::uint32_t offset) const;
  Position position(std::uint32_t offset) const;
  // Without its line ending or a byte-order mark.
  std::string_view line(std::uint32_t number) const;

 private:
  const std::vector<std::uint32_t>& line_starts() const;

  std::string name_;
  std::string text_;
  mutable std::vector<std::uint32_t> line_starts_;  // built on first use
};

// Bytes [begin, end) of a source that someone else keeps alive.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const;
  std::uint32_t line() const;
  std::string file_and_line() const;  // "rules.star:4"

  bool operator==(const Span&) const = default;
};

}  // namespace vaultc
