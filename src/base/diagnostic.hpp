#pragma once

#include <cerrno>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/error_codes.hpp"
#include "base/source.hpp"

namespace vaultc {

enum class Severity : std::uint8_t { note, warning, error };

std::string_view name_of(Severity severity);

// A place copied out of its source, so that a diagnostic outlives the load that failed.
struct Location {
  std::string file;        // empty where no file is at fault
  std::uint32_t line = 0;  // 0 for a file as a whole
  std::uint32_t column = 0;
  std::string excerpt;  // the line, shortened around the fault if it is long
  std::uint32_t caret_start = 0;
  std::uint32_t caret_width = 0;
  std::uint32_t begin = 0;  // the fault's bytes in its source, for an editor
  std::uint32_t end = 0;
};

Location locate(const Span& span);

struct Note {
  Location location;
  std::string message;
};

struct Diagnostic {
  Severity severity = Severity::error;
  ErrorCode code = ErrorCode::internal;
  std::string message;
  Location location;
  std::string fix;
  std::vector<Note> notes;  // such as the call stack, innermost first
};

// `file:line:col: error[code]: message`, the line, a caret and the fix. Escapes control characters.
std::string render(const Diagnostic& diagnostic, bool colour = false);

// Every failure that a user can cause or must hear of.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic);
  Error(ErrorCode code, std::string message, std::string fix = {});
  Error(const Span& span, ErrorCode code, std::string message, std::string fix = {});

  const Diagnostic& diagnostic() const { return diagnostic_; }
  Diagnostic& diagnostic() { return diagnostic_; }
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }

 private:
  Diagnostic diagnostic_;
};

// An error in a file as a whole.
Error file_error(std::string file, ErrorCode code, std::string message, std::string fix = {});

// Throws "cannot ACTION: " and the text of `errno`, with the code "system".
[[noreturn]] void throw_system_error(std::string_view action);

}  // namespace vaultc
