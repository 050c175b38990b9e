#include "programs/filters.hpp"

#include "base/text.hpp"
#include "programs/only_reading.hpp"
#include "programs/sed_script.hpp"

namespace vaultc::programs {
namespace {

constexpr std::string_view opening_nothing =
    ": echo printf true false test pwd sleep seq tr basename dirname type which kill umask expr "
    "uname whoami nproc";
constexpr std::string_view opening_their_words =
    "cat head tail wc sort uniq cut nl tac rev tee column fold fmt paste expand comm od base64 "
    "date md5sum sha1sum sha256sum";
// Their first operand is a pattern or a script, unless an option gave that.
constexpr std::string_view taking_a_script = "grep egrep fgrep sed awk gawk mawk jq";

bool has_letter_option(const Word& word, std::string_view letters) {
  return looks_like_option(word.text) && word.text[1] != '-' &&
         word.text.find_first_of(letters) != std::string::npos;
}

// Whether the word may be this long option, cut short or with a value.
bool may_abbreviate(const Word& word, std::string_view option) {
  const std::string_view name = std::string_view(word.text).substr(0, word.text.find('='));
  return name.size() > 2 && option.starts_with(name);
}

// Such a word makes the program open files that no word names, or print its variables.
bool reaches_further(std::string_view key, const Word& word) {
  const auto is_one_of = [&](std::string_view options) {
    return std::ranges::any_of(split_words(options), [&](std::string_view option) {
      return may_abbreviate(word, option);
    });
  };
  const auto mentions = [&](std::string_view names) {
    return std::ranges::any_of(split_words(names),
                               [&](std::string_view name) { return has_text(word.text, name); });
  };
  if (key.ends_with("grep"))
    return has_letter_option(word, "rRd") ||
           is_one_of("--recursive --dereference-recursive --directories");
  if (key.ends_with("sum")) return has_letter_option(word, "c") || is_one_of("--check");
  if (key.ends_with("awk")) return mentions("ENVIRON SYMTAB");
  if (key == "jq") return mentions("env ENV import include") || has_letter_option(word, "f");
  return is_listed("sort wc", key) && is_one_of("--files0-from --compress-program");
}

bool is_count(const Word& word) {
  return word.is_known() && word.text.find_first_not_of("+-0123456789") == std::string::npos;
}

// Whether its script is all that it does.
bool has_plain_script(const Invocation& invocation, const Reading& reading) {
  const std::string& key = invocation.key();
  if (key != "sed" && !key.ends_with("awk")) return true;
  if (!is_only_reading(invocation.words(), reading)) return false;
  if (key != "sed") return true;
  const std::vector<const Word*> operands = reading.plain_operands();
  if (reading.find("-e") == nullptr)
    return operands.empty() || sed_script_opens_nothing(operands[0]->text);
  return std::ranges::all_of(reading.flags, [](const Flag& flag) {
    return flag.name != "-e" || (flag.value && sed_script_opens_nothing(flag.value->text));
  });
}

}  // namespace

std::optional<std::vector<Word>> files_of_plain_filter(const Invocation& invocation) {
  const std::string& key = invocation.key();
  const Reading& reading = invocation.readings().back();
  if (!invocation.is_genuine()) return std::nullopt;
  std::vector<Word> files;
  if (is_listed(opening_nothing, key) || (key == "command" && reading.find("-v -V") != nullptr))
    return files;
  const bool takes_script = is_listed(taking_a_script, key);
  if (!takes_script && !is_listed(opening_their_words, key)) return std::nullopt;
  if (!has_plain_script(invocation, reading)) return std::nullopt;

  const std::vector<const Word*> operands = reading.plain_operands();
  const bool has_script_operand =
      takes_script && !operands.empty() && reading.find("-e -f") == nullptr;
  for (const Word& word : invocation.words().subspan(1)) {
    if (reaches_further(key, word)) return std::nullopt;
    const bool is_script = has_script_operand && &word == operands[0] && word.is_known();
    if (is_script || is_count(word)) continue;
    if (!word.is_known() || !looks_like_option(word.text) || contains(operands, &word))
      files.push_back(word);
  }
  // A value may be attached to its option, as in `-oFILE` and `--file=FILE`.
  for (const Flag& flag : reading.flags) {
    const bool is_attached = flag.value && (flag.is_known || contains(flag.word->text, '='));
    if (is_attached && !flag.needs_value && !is_count(*flag.value)) files.push_back(*flag.value);
  }
  return files;
}

}  // namespace vaultc::programs
