#pragma once

// The formatted text so far: its lines, its margin, and the comments that are still to be placed.
// A comment is placed when the printer reaches the first token after it, so none can be lost or
// change its order. Offsets are in the source.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace vaultc::editor {

inline constexpr std::size_t indent_width = 4;

class Writer {
 public:
  // `comments` may grow meanwhile.
  Writer(const Source& source, const std::vector<Span>& comments);

  // Sets the margin for a scope.
  class Margin {
   public:
    Margin(Writer& writer, std::size_t margin);
    Margin(const Margin&) = delete;
    ~Margin() { writer_.margin_ = outer_; }

   private:
    Writer& writer_;
    std::size_t outer_;
  };

  std::size_t margin() const { return margin_; }
  // Where the next text would start, if that is near enough to line up with; else one level in.
  std::size_t column() const;

  void put(std::string_view text);
  // The same for text that may hold line breaks, such as a string with any comments in its fields.
  void put_verbatim(std::string_view text, std::uint32_t end);
  void put_tight(std::string_view text);  // with no space before it
  void end_line();                        // unless it is empty
  void blank_line();                      // one at most, and none at the start of a block
  void begin_block() { is_block_empty_ = true; }

  // The first of the comments that are left, if it lies before `offset`.
  const Span* comment_before(std::uint32_t offset) const {
    return next_ < comments_.size() && comments_[next_].begin < offset ? &comments_[next_]
                                                                       : nullptr;
  }
  // Of the comments that stand directly above `offset`, where the first begins; else `offset`.
  std::uint32_t start_of_comments_above(std::uint32_t offset) const;
  // Places the next one on a line of its own, after a blank line if it had one.
  void put_comment();
  // Ends the line, with the comment that ended it in the source.
  void end_line_before(std::uint32_t offset);
  // The same, and then places all the other comments before `offset`.
  void break_before(std::uint32_t offset);
  // Only if there are comments: places them, and goes on at `margin`.
  void reach(std::uint32_t offset, std::size_t margin);

  bool follows_blank_line(std::uint32_t offset) const { return line_breaks_before(offset) > 1; }
  bool has_line_break(std::uint32_t begin, std::uint32_t end) const;

  std::string finish();

 private:
  std::size_t line_breaks_before(std::uint32_t offset) const;
  bool is_line_empty() const { return text_.size() == line_begin_; }
  void drop_spaces();
  void add_line_break();

  const Source& source_;
  const std::vector<Span>& comments_;
  std::size_t next_ = 0;
  std::string_view line_ending_;
  std::string text_;
  std::size_t line_begin_ = 0;
  std::size_t margin_ = 0;
  bool is_block_empty_ = true;
  bool is_after_blank_line_ = false;
};

}  // namespace vaultc::editor
