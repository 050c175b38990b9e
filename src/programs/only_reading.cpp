#include "programs/only_reading.hpp"

#include "base/text.hpp"
#include "programs/awk_script.hpp"
#include "programs/sed_script.hpp"

namespace vaultc::programs {
namespace {

// A glob such as `src/*.c` stands among the flags only because it is not known.
bool is_path_glob(const Word& word) {
  return word.is_glob && !word.text.empty() && word.text[0] != '-';
}

bool has_only_reading_options(const Reading& reading) {
  const Program& program = *reading.innermost();
  return std::ranges::all_of(reading.flags, [&](const Flag& flag) {
    if (flag.is_global || flag.word->is(only_reading_mark) || is_path_glob(*flag.word)) return true;
    if (program.reads == Reads::dry_run || program.reads == Reads::exact_dry_run)
      return flag.is_known;  // another may be `--no-dry-run`
    return program.read_options.empty() || is_listed(program.read_options, flag.name) ||
           is_listed(program.list_options, flag.name);
  });
}

bool has_only_reading_operands(Words words, const Reading& reading) {
  const Program& program = *reading.innermost();
  const std::vector<const Word*> operands = reading.plain_operands();
  if (operands.empty()) return true;
  const Word& first = *operands[0];
  const Flag* listing = reading.find(program.list_options);
  if (listing != nullptr && listing->word < &first) return true;
  if (first.is_known() && !looks_like_option(first.text) &&
      is_listed(program.list_options, first.text))
    return true;
  // Some programs take all that follows an operand for operands, whatever it looks like.
  const Words rest(&first, words.data() + words.size());
  return rest.size() <= program.read_operands &&
         std::ranges::find(rest, Word::Kind::any, &Word::kind) == rest.end();
}

// npm also takes `--dry-run=false` and `--dry-run false`, and its `--d` is another option. It
// reads a value that looks like an option as one, even in `--tag=--no-dry-run`.
bool is_exact_dry_run(const Reading& reading) {
  const std::string_view options = reading.innermost()->read_options;
  const auto is_plain = [&](const Flag& flag) {
    if (flag.value && (!flag.value->is_known() || looks_like_option(flag.value->text)))
      return false;
    return flag.word->is_known() && !has_text(flag.word->text, "=-") &&
           (!is_listed(options, flag.name) || flag.word->is(flag.name));
  };
  const auto may_undo_it = [](const Operand& operand) {
    return operand.is_separator || !operand.word->is_known() ||
           is_listed("false null", operand.word->text);
  };
  return reading.find(options) != nullptr && std::ranges::all_of(reading.flags, is_plain) &&
         std::ranges::none_of(reading.operands, may_undo_it);
}

bool sed_only_reads(const Reading& reading) {
  const auto is_harmless = [](const Word& script) {
    return script.is_known() && sed_script_only_reads(script.text);
  };
  for (const Flag& flag : reading.flags) {
    if (flag.name == "-e" && !(flag.value && is_harmless(*flag.value))) return false;
  }
  // Where options end at an operand, as on BSD, one before `-e` is the script.
  const std::vector<const Word*> operands = reading.plain_operands();
  const Flag* expression = reading.find("-e");
  if (operands.empty() || (expression != nullptr && expression->word < operands[0])) return true;
  return is_harmless(*operands[0]);
}

bool awk_only_reads(const Reading& reading) {
  const std::vector<const Word*> operands = reading.plain_operands();
  if (operands.empty()) return true;
  // BusyBox has taken options after the script, and gawk takes `/inet/...` for a connection.
  const auto is_special = [](const Word* operand) {
    return looks_like_option(operand->text) || operand->text.starts_with("/inet");
  };
  return operands[0]->is_known() && awk_script_only_reads(operands[0]->text) &&
         std::ranges::none_of(operands, is_special);
}

}  // namespace

bool is_only_reading_mark(const policy::Element& element) {
  return element.literals.size() == 1 && element.literals[0] == only_reading_mark &&
         element.wildcards.empty();
}

bool is_only_reading(Words words, const Reading& reading) {
  if (reading.path.empty() || reading.may_be_anything || !has_only_reading_options(reading))
    return false;
  switch (reading.innermost()->reads) {
    case Reads::never: return false;
    case Reads::arguments: return has_only_reading_operands(words, reading);
    case Reads::dry_run: return reading.find(reading.innermost()->read_options) != nullptr;
    case Reads::exact_dry_run: return is_exact_dry_run(reading);
    case Reads::sed: return sed_only_reads(reading);
    case Reads::awk: return awk_only_reads(reading);
  }
  return false;
}

}  // namespace vaultc::programs
