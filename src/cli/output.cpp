#include "cli/output.hpp"

#include <unistd.h>

#include "base/descriptor.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

std::string buffered;
bool has_failed = false;
std::optional<std::string> held_errors;

}  // namespace

void print(std::string_view text) {
  constexpr std::size_t buffer_size = 1 << 16;
  if (buffered.append(text).size() > buffer_size) flush_output();
}

void print_json(const Json& value) { print(dump_json(value) + "\n"); }

bool flush_output() {
  has_failed |= !write_all(STDOUT_FILENO, buffered);
  buffered.clear();
  return !has_failed;
}

void print_error(std::string_view text) {
  constexpr std::size_t most_held = 1 << 16;
  if (!held_errors) {
    write_all(STDERR_FILENO, text);
  } else if (held_errors->size() < most_held) {
    held_errors->append(text);
  }
}

HeldErrors::HeldErrors(bool holds) {
  if (holds) held_errors.emplace();
}

HeldErrors::~HeldErrors() {
  if (held_errors) write_all(STDERR_FILENO, *held_errors);
  held_errors.reset();
}

void notify(std::string_view message) { print_error("vaultc: " + printable(message) + "\n"); }

void report(const Diagnostic& diagnostic) {
  print_error(render(diagnostic, host::wants_colour(STDERR_FILENO)));
}

Json to_json(const Diagnostic& diagnostic) {
  return {{"code", name_of(diagnostic.code)},
          {"severity", name_of(diagnostic.severity)},
          {"file", diagnostic.location.file},
          {"line", diagnostic.location.line},
          {"column", diagnostic.location.column},
          {"message", diagnostic.message},
          {"fix", diagnostic.fix}};
}

std::string error_json(const Diagnostic& diagnostic) {
  return dump_json({{"error", to_json(diagnostic)}}) + "\n";
}

}  // namespace vaultc::cli
