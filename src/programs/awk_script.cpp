// An awk script acts only through `system`, `getline`, a pipe, a `>` in a `print` statement, gawk's
// `@`, or by changing the list of files. Finding those takes only a scanner that can tell code from
// strings and regular expressions. The hard part is `/`, which divides after a value and opens an
// expression elsewhere. Wherever the awks disagree on that, or on where the expression ends, the
// script is not accepted.

#include "programs/awk_script.hpp"

#include <cstdint>
#include <optional>
#include <vector>

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

constexpr std::string_view acting_awk_names = "system getline ARGV SYMTAB extension";
constexpr std::string_view awk_conditions = "if while for switch";
// These are not values, or not in every awk.
constexpr std::string_view awk_keywords =
    "BEGIN END BEGINFILE ENDFILE break case continue default delete do else exit func function in "
    "length next nextfile print printf return";

class AwkScanner {
 public:
  explicit AwkScanner(std::string_view script) : rest_(script) {}

  bool only_reads() {
    if (has_text(rest_, "\\\n") || has_text(rest_, "\\\r")) return false;
    while (!rest_.empty()) {
      if (!(is_name_character(rest_[0]) ? word() : sign())) return false;
    }
    return true;
  }

 private:
  // What the last token makes of a `/`.
  enum class Slash : std::uint8_t { opens_expression, divides, disputed };

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take_if(char wanted) { return rest_.starts_with(wanted) && !take(1).empty(); }

  bool word() {
    const std::string_view name =
        take(std::ranges::find_if_not(rest_, is_name_character) - rest_.begin());
    // `1system()` is a number and a call.
    if (is_digit(name[0]) && name.find_first_not_of("0123456789eE") != std::string_view::npos)
      return false;
    if (name == "print" || name == "printf") print_depth_ = parentheses_.size();
    follows_condition_word_ = is_listed(awk_conditions, name);
    const bool is_keyword = follows_condition_word_ || is_listed(awk_keywords, name);
    slash_ = is_keyword ? Slash::disputed : Slash::divides;
    return !is_listed(acting_awk_names, name);
  }

  bool string() {
    slash_ = Slash::divides;
    while (!rest_.empty() && rest_[0] != '\n') {
      if (take_if('"')) return true;
      take(rest_[0] == '\\' ? 2 : 1);
    }
    return false;
  }

  bool expression() {
    slash_ = Slash::disputed;
    std::size_t open_brackets = 0;
    while (!rest_.empty() && rest_[0] != '\n') {
      if (take_if('/')) return open_brackets == 0;
      if (take_if('[')) {
        ++open_brackets;
        take_if('^');
        take_if(']');
        continue;
      }
      if (rest_[0] == ']' && open_brackets > 0) --open_brackets;
      take(rest_[0] == '\\' ? 2 : 1);
    }
    return false;
  }

  bool sign() {
    const char c = take(1)[0];
    if (c == ' ' || c == '\t') return true;
    if (c == '#') {
      take(rest_.find('\n'));
      return true;
    }
    const Slash before = slash_;
    const bool opens_condition = follows_condition_word_;
    slash_ = Slash::opens_expression;
    follows_condition_word_ = false;
    switch (c) {
      case '"': return string();
      case '/':
        if (before == Slash::opens_expression) return expression();
        return before == Slash::divides && !rest_.starts_with('=');
      case '|': return take_if('|');
      case '>': return !print_depth_ || parentheses_.size() > *print_depth_;
      case '(': parentheses_.push_back(opens_condition ? Slash::disputed : Slash::divides); break;
      case ')':
        if (parentheses_.empty()) return false;
        slash_ = parentheses_.back();
        parentheses_.pop_back();
        break;
      case ']':
      case '.': slash_ = Slash::divides; break;
      case '+':
      case '-':
      case '$': slash_ = Slash::disputed; break;
      case ';':
      case '}': print_depth_.reset(); break;
      case '\n':
        if (before == Slash::divides && parentheses_.empty()) print_depth_.reset();
        return parentheses_.empty() || before == Slash::opens_expression;
      default: return contains(std::string_view("{[,<=!~&*%^?:"), c);
    }
    return true;
  }

  std::string_view rest_;
  Slash slash_ = Slash::opens_expression;
  bool follows_condition_word_ = false;
  std::vector<Slash> parentheses_;          // those that are open, with what follows each
  std::optional<std::size_t> print_depth_;  // how many were open when this `print` began
};

}  // namespace

bool awk_script_only_reads(std::string_view script) { return AwkScanner(script).only_reads(); }

}  // namespace vaultc::programs
