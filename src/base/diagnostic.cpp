#include "base/diagnostic.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc {
namespace {

constexpr std::size_t excerpt_margin = 70;

std::string shown_text(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

std::string place_of(const Location& location) {
  if (location.file.empty()) return "vaultc";
  if (location.line == 0) return printable(location.file);
  return format_text("{}:{}:{}", printable(location.file), location.line, location.column);
}

}  // namespace

std::string_view name_of(Severity severity) {
  constexpr std::string_view names[] = {"note", "warning", "error"};
  return names[static_cast<int>(severity)];
}

Location locate(const Span& span) {
  if (span.source == nullptr) return {};
  const Position position = span.source->position(span.begin);
  const std::string_view line = span.source->line(position.line);
  const auto line_start = static_cast<std::size_t>(line.data() - span.source->text().data());
  const std::size_t from =
      std::clamp<std::size_t>(span.begin, line_start, line_start + line.size()) - line_start;
  const std::size_t width = std::min<std::size_t>(span.end - span.begin, excerpt_margin);
  const std::size_t to = character_start(line, from + width);
  const std::size_t first = character_start(line, from - std::min(from, excerpt_margin));
  const std::size_t last = character_start(line, to + excerpt_margin);

  const std::string before =
      (first > 0 ? "..." : "") + shown_text(line.substr(first, std::max(from, first) - first));
  const std::string fault = shown_text(line.substr(from, std::max(to, from) - from));
  const std::string after =
      shown_text(line.substr(to, last - to)) + (last < line.size() ? "..." : "");
  return {.file = span.source->name(),
          .line = position.line,
          .column = position.column,
          .excerpt = before + fault + after,
          .caret_start = static_cast<std::uint32_t>(count_characters(before)),
          .caret_width = static_cast<std::uint32_t>(count_characters(fault)),
          .begin = span.begin,
          .end = span.end};
}

std::string render(const Diagnostic& diagnostic, bool colour) {
  const auto paint = [&](std::string_view style, const std::string& text) {
    return colour ? format_text("\x1b[{}m{}\x1b[0m", style, text) : text;
  };
  const std::string_view style = diagnostic.severity == Severity::error ? "1;31" : "1;33";
  const Location& at = diagnostic.location;
  std::string out = format_text(
      "{}: {}: {}\n", paint("1", place_of(at)),
      paint(style, format_text("{}[{}]", name_of(diagnostic.severity), name_of(diagnostic.code))),
      printable(diagnostic.message));
  if (!at.excerpt.empty()) {
    out += format_text("  {}\n  {}{}\n", at.excerpt, std::string(at.caret_start, ' '),
                       paint(style, std::string(std::max(at.caret_width, 1U), '^')));
  }
  if (!diagnostic.fix.empty()) out += format_text("  fix: {}\n", printable(diagnostic.fix));
  for (const Note& note : diagnostic.notes) {
    const std::string place = note.location.file.empty() ? "" : place_of(note.location) + ": ";
    out += format_text("  {}{}\n", place, printable(note.message));
  }
  return out;
}

Error::Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}

Error::Error(ErrorCode code, std::string message, std::string fix)
    : Error(Span{}, code, std::move(message), std::move(fix)) {}

Error::Error(const Span& span, ErrorCode code, std::string message, std::string fix)
    : diagnostic_{.code = code,
                  .message = std::move(message),
                  .location = locate(span),
                  .fix = std::move(fix)} {}

Error file_error(std::string file, ErrorCode code, std::string message, std::string fix) {
  Error error(code, std::move(message), std::move(fix));
  error.diagnostic().location.file = std::move(file);
  return error;
}

void throw_system_error(std::string_view action) {
  throw Error(ErrorCode::system, format_text("cannot {}: {}", action, std::strerror(errno)));
}

}  // namespace vaultc
