// This accepts the part of sed's language that GNU, BSD and BusyBox read alike, less `w`, `W`, `e`
// and those flags of `s`. Each line must be harmless by itself. So it does not matter that the
// seds disagree on where a label or appended text ends: whichever line one of them takes for
// commands has been checked from its start.

#include "programs/sed_script.hpp"

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

// Each method takes one thing from the front of the line, and says whether it could.
class SedLine {
 public:
  explicit SedLine(std::string_view line) : rest_(trim(line)) {}

  bool only_reads() {
    if (rest_.starts_with('#')) return true;
    for (take_all(" \t;"); !rest_.empty(); take_all(" \t;")) {
      if (!addresses() || !command()) return false;
    }
    return true;
  }

  bool opens_nothing() { return only_reads() && !opens_a_file_; }

 private:
  static constexpr std::string_view blanks = " \t";
  static constexpr std::string_view digits = "0123456789";

  char take_one() {
    if (rest_.empty()) return '\0';
    const char taken = rest_[0];
    rest_.remove_prefix(1);
    return taken;
  }

  bool take(char wanted) { return rest_.starts_with(wanted) && take_one() == wanted; }

  void take_all(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  static bool is_delimiter(char c) {
    return c > ' ' && c <= '~' && !contains(std::string_view("\\[]"), c);
  }

  // After `[`. A delimiter in here ends nothing.
  bool bracket() {
    take('^');
    take(']');
    while (!rest_.empty()) {
      if (rest_.starts_with("\\]") || rest_.starts_with("[.") || rest_.starts_with("[="))
        return false;
      const char c = take_one();
      if (c == ']') return true;
      if (c == '[' && take(':')) {
        take_all("abcdefghijklmnopqrstuvwxyz");
        if (!take(':') || !take(']')) return false;
      }
    }
    return false;
  }

  bool text_until(char delimiter, bool is_expression) {
    if (!is_delimiter(delimiter)) return false;
    while (!rest_.empty()) {
      const char c = take_one();
      if (c == delimiter) return true;
      if (c == '\\') take_one();
      if (c == '[' && is_expression && !bracket()) return false;
    }
    return false;
  }

  bool address() {
    take_all(blanks);
    if (!take('\\') && !rest_.starts_with('/')) {
      take_all("0123456789$~+");
    } else if (text_until(take_one(), true)) {
      take_all("IM");
    } else {
      return false;
    }
    take_all(blanks);
    return true;
  }

  bool addresses() {
    if (!address() || (take(',') && !address())) return false;
    take_all("! \t");
    return true;
  }

  bool is_at_end_of_command() {
    take_all(blanks);
    return rest_.empty() || rest_[0] == ';' || rest_[0] == '}';
  }

  bool command() {
    const char name = take_one();
    const auto is_one_of = [&](std::string_view names) { return contains(names, name); };
    if (name == '{') return true;
    if (is_one_of("aicrR")) {  // text, or the name of a file to read
      opens_a_file_ = is_one_of("rR");
      rest_ = {};
    } else if (is_one_of(":btT")) {
      take_all(blanks);
      while (!rest_.empty() && is_name_character(rest_[0])) take_one();
    } else if (is_one_of("lqQ")) {
      take_all(blanks);
      take_all(digits);
    } else if (is_one_of("sy")) {
      const char delimiter = take_one();
      if (!text_until(delimiter, name == 's') || !text_until(delimiter, false)) return false;
      take_all("gpiImM0123456789");
    } else if (!is_one_of("}=dDFgGhHnNpPxz")) {
      return false;
    }
    return is_at_end_of_command();
  }

  std::string_view rest_;
  bool opens_a_file_ = false;
};

}  // namespace

bool sed_script_only_reads(std::string_view script) {
  return std::ranges::all_of(split(script, '\n'),
                             [](std::string_view line) { return SedLine(line).only_reads(); });
}

bool sed_script_opens_nothing(std::string_view script) {
  return std::ranges::all_of(split(script, '\n'),
                             [](std::string_view line) { return SedLine(line).opens_nothing(); });
}

}  // namespace vaultc::programs
