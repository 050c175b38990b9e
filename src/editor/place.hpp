#pragma once

// What is being typed at a cursor. It is read from the rough tokens before the cursor, since the
// statement there seldom parses yet.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace vaultc::editor {

// The innermost call around a cursor.
struct CallSite {
  std::string_view function;               // empty for a method, or for what has no name
  std::size_t position = 0;                // of the argument that the cursor is in
  std::string_view keyword;                // that argument's name, if it has one yet
  bool is_argument_empty = false;          // but for the word at the cursor
  std::vector<std::string_view> keywords;  // of the arguments before it
  std::string_view first_string;           // a `load`'s module
};

struct Place {
  enum class Medium : std::uint8_t { code, string, comment };

  Medium medium = Medium::code;
  std::uint32_t word_begin = 0;  // of the name, or the string's content, that ends at the cursor
  bool follows_dot = false;
  std::optional<CallSite> call;
};

Place place_at(std::string_view text, std::uint32_t offset);

}  // namespace vaultc::editor
