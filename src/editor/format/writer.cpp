#include "editor/format/writer.hpp"

#include <utility>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "editor/edit.hpp"

namespace vaultc::editor {
namespace {

constexpr std::size_t furthest_alignment = 80;
// Deep nesting can make a small file a huge one.
constexpr std::size_t formatted_size_limit = std::size_t{32} << 20;

}  // namespace

Writer::Writer(const Source& source, const std::vector<Span>& comments)
    : source_(source), comments_(comments), line_ending_(line_ending_of(source.text())) {
  text_.reserve(source.text().size() + source.text().size() / 8);
  if (source.text().starts_with(byte_order_mark)) text_ = byte_order_mark;
  line_begin_ = text_.size();
}

Writer::Margin::Margin(Writer& writer, std::size_t margin)
    : writer_(writer), outer_(std::exchange(writer.margin_, margin)) {}

std::size_t Writer::column() const {
  if (is_line_empty()) return margin_;
  const std::size_t width = text_.size() - line_begin_;
  return width <= furthest_alignment ? width : margin_ + indent_width;
}

void Writer::put(std::string_view text) {
  if (is_line_empty()) {
    text_.append(margin_, ' ');
    is_block_empty_ = false;
    is_after_blank_line_ = false;
  }
  text_ += text;
}

void Writer::put_verbatim(std::string_view text, std::uint32_t end) {
  put(text);
  const std::size_t line_break = text.rfind('\n');
  if (line_break == std::string_view::npos) return;
  line_begin_ = text_.size() - text.size() + line_break + 1;
  while (comment_before(end) != nullptr) ++next_;
}

void Writer::drop_spaces() {
  while (!is_line_empty() && text_.back() == ' ') text_.pop_back();
}

void Writer::put_tight(std::string_view text) {
  drop_spaces();
  put(text);
}

void Writer::add_line_break() {
  text_ += line_ending_;
  line_begin_ = text_.size();
  if (text_.size() > formatted_size_limit)
    throw file_error(source_.name(), ErrorCode::limit,
                     "formatted, this file would be larger than 32 MiB");
}

void Writer::end_line() {
  drop_spaces();
  if (!is_line_empty()) add_line_break();
}

void Writer::blank_line() {
  end_line();
  if (!is_block_empty_ && !std::exchange(is_after_blank_line_, true)) add_line_break();
}

std::uint32_t Writer::start_of_comments_above(std::uint32_t offset) const {
  std::size_t at = next_;
  while (at < comments_.size() && comments_[at].begin < offset) ++at;
  while (at > next_ && !follows_blank_line(offset)) offset = comments_[--at].begin;
  return offset;
}

void Writer::put_comment() {
  const Span& comment = comments_[next_++];
  follows_blank_line(comment.begin) ? blank_line() : end_line();
  put(comment.text());
  end_line();
}

void Writer::end_line_before(std::uint32_t offset) {
  drop_spaces();
  const Span* comment = comment_before(offset);
  if (comment != nullptr && !is_line_empty() && line_breaks_before(comment->begin) == 0) {
    put("  ");
    put(comment->text());
    ++next_;
  }
  end_line();
}

void Writer::break_before(std::uint32_t offset) {
  end_line_before(offset);
  while (comment_before(offset) != nullptr) put_comment();
}

void Writer::reach(std::uint32_t offset, std::size_t margin) {
  if (comment_before(offset) == nullptr) return;
  const Margin inner(*this, margin);
  break_before(offset);
  put("");
}

std::size_t Writer::line_breaks_before(std::uint32_t offset) const {
  const std::string_view before = std::string_view(source_.text()).substr(0, offset);
  return std::ranges::count(before.substr(before.find_last_not_of(" \t\f\r\n") + 1), '\n');
}

bool Writer::has_line_break(std::uint32_t begin, std::uint32_t end) const {
  return contains(Span{&source_, begin, end}.text(), '\n');
}

std::string Writer::finish() {
  end_line();
  return std::move(text_);
}

}  // namespace vaultc::editor
