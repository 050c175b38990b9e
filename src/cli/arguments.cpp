#include <getopt.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace vaultc::cli {
namespace {

constexpr int operand_code = 1;
constexpr int first_long_code = 256;

void check_choice(const Option& option, const std::string& value) {
  const std::vector<std::string_view> choices = split(option.placeholder, '|');
  if (choices.size() == 1 || contains(choices, value)) return;
  throw_usage(format_text("--{} cannot be `{}`", option.name, shorten(value)),
              "use one of " + replace_all(option.placeholder, "|", ", "));
}

[[noreturn]] void refuse_option(const Command& command, std::string_view word) {
  std::vector<std::string> spelt;
  for (const Option& option : command.options) spelt.push_back(std::string("--") + option.name);
  const std::string nearest = suggest(word.substr(0, word.find('=')),
                                      std::vector<std::string_view>(spelt.begin(), spelt.end()));
  throw_usage(format_text("`{}` has no option `{}`", command.name, shorten(word)),
              nearest.empty() && command.takes_command ? "put `--` before the command" : nearest);
}

}  // namespace

bool Arguments::has(std::string_view option) const { return value(option).has_value(); }

std::optional<std::string> Arguments::value(std::string_view option) const {
  const std::vector<std::string> given = values(option);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

std::vector<std::string> Arguments::values(std::string_view option) const {
  std::vector<std::string> given;
  for (const auto& [name, text] : options) {
    if (name == option) given.push_back(text);
  }
  return given;
}

void throw_usage(std::string message, std::string fix) {
  throw Error(ErrorCode::usage, std::move(message), std::move(fix));
}

Arguments parse_arguments(const Command& command, std::span<char*> words) {
  std::string letters = "-:h";
  std::vector<option> table = {{"help", no_argument, nullptr, 'h'}};
  for (const Option& known : command.options) {
    const int code =
        known.letter != 0 ? known.letter : first_long_code + static_cast<int>(table.size());
    table.push_back(
        {known.name, known.placeholder.empty() ? no_argument : required_argument, nullptr, code});
    if (known.letter != 0)
      letters += std::string(1, known.letter) + (known.placeholder.empty() ? "" : ":");
  }
  table.emplace_back();

  Arguments arguments;
  std::size_t next = 1;
  for (optind = 0;; next = static_cast<std::size_t>(optind)) {
    const int code = getopt_long(static_cast<int>(words.size()), words.data(), letters.c_str(),
                                 table.data(), nullptr);
    if (code == -1) next = static_cast<std::size_t>(optind);
    if (code == -1 || ((code == operand_code || code == '?') &&
                       arguments.operands.size() == command.command_starts_at))
      break;
    if (code == '?') refuse_option(command, words[next]);
    if (code == ':') throw_usage(format_text("`{}` needs a value", words[next]));
    if (code == 'h') return {.options = {{"help", ""}}};
    if (code == operand_code) {
      arguments.operands.emplace_back(optarg);
      continue;
    }
    const Option& found =
        command.options[std::ranges::find(table, code, &option::val) - table.begin() - 1];
    // An abbreviation would stop working when a later release adds an option.
    const std::string_view written = words[next];
    if (written.starts_with("--") && !written.substr(2).starts_with(found.name))
      refuse_option(command, written);
    check_choice(
        found, arguments.options.emplace_back(found.name, optarg == nullptr ? "" : optarg).second);
  }
  std::vector<std::string>& rest = command.takes_command ? arguments.command : arguments.operands;
  rest.insert(rest.end(), words.begin() + static_cast<std::ptrdiff_t>(std::min(next, words.size())),
              words.end());
  return arguments;
}

}  // namespace vaultc::cli
