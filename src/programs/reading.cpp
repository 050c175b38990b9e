// The words are read once, from left to right, as `getopt` would. The tables never list every
// option, so wherever the next word may or may not be a value the reader forks, and both readings
// are kept. That happens in three places:
//
//   - an unknown option stands before the subcommand or the wrapped command (`npm --x y publish`);
//   - an unknown option may swallow `--`, or an option that would swallow a later one;
//   - an option seems to swallow another, but may not: it is cut short, follows an unknown letter
//     in its cluster, or belongs to a program that picks its options out in several passes.
//
// The last two are far-fetched, so what only they match is a possibility, not a certainty. Past a
// few forks the command may be anything.

#include "programs/reading.hpp"

#include <array>
#include <optional>

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

constexpr std::size_t fork_limit = 8;

// The options that a word may name at one point of a command.
class Scope {
 public:
  Scope(const Reading& reading, std::size_t level)
      : path_(std::span(reading.path).first(std::min(level + 1, reading.path.size()))),
        level_(level) {}

  bool has(Trait trait) const {
    return std::ranges::any_of(path_, [&](const Program* program) { return program->is(trait); });
  }

  Flag flag(const Word& word, std::string_view spelling, KnownOption::Value& value) const {
    Flag made{.name = std::string(spelling), .word = &word, .level = level_};
    for (const bool cut_short : {false, true}) {
      if (cut_short && !(spelling.starts_with("--") && has(Trait::abbreviates))) break;
      // An unlisted subcommand has options of its own, of which nothing is known.
      for (std::size_t at = path_.size(); at-- > 0 && (at == level_ || has(Trait::floating));) {
        const std::optional<KnownOption> known = path_[at]->option(spelling, cut_short);
        if (!known) continue;
        made.name = known->name;
        made.is_known = true;
        made.is_global = at == 0 && path_[0]->has_subcommands();
        made.may_lack_value = cut_short || has(Trait::loose_values);
        value = known->value;
        return made;
      }
    }
    value = KnownOption::Value::none;
    return made;
  }

  // npm reads `-tag` as `--tag`, and as a cluster only if each letter is an option.
  bool is_long_with_one_dash(std::string_view spelling) const {
    if (spelling.size() < 3 || spelling[0] != '-' || spelling[1] == '-') return false;
    return lists("-" + std::string(spelling)) ||
           !std::ranges::all_of(spelling.substr(1), [&](char c) {
             return lists({'-', c});
           });
  }

 private:
  bool lists(const std::string& spelling) const {
    return std::ranges::any_of(
        path_, [&](const Program* program) { return program->option(spelling).has_value(); });
  }

  std::span<const Program* const> path_;
  std::size_t level_;
};

std::shared_ptr<const Word> rest_of(const Word& word, std::size_t from) {
  return std::make_shared<const Word>(Word{word.kind, word.text.substr(from), word.suffix});
}

class Reader {
 public:
  Reader(Words words, const Program* program) : words_(words) {
    if (program != nullptr) enter(*program);
  }

  void finish(std::vector<Reading>& readings, std::size_t& forks) {
    while (at_ < words_.size()) {
      const Word& word = words_[at_++];
      const bool is_plus_option =
          word.text.starts_with('+') && seeks() && reading_.path[0]->is(Trait::plus_options);
      if (!options_ended_ && word.is("--")) {
        options_ended_ = reading_.path.empty() || !reading_.path[0]->is(Trait::endless);
        reading_.operands.push_back({.word = &word, .is_separator = true});
      } else if (!options_ended_ && word.kind != Word::Kind::any &&
                 (looks_like_option(word.text) || is_plus_option)) {
        take_option(word, readings, forks);
      } else {
        take_operand(word, readings, forks);
      }
    }
    readings.push_back(std::move(reading_));
  }

 private:
  // Whether the next operand says what will run.
  bool seeks() const {
    return places_ > 0 ||
           (!reading_.path.empty() && reading_.path.back()->is(Trait::options_first));
  }

  void enter(const Program& program) {
    reading_.path.push_back(&program);
    places_ = std::max<std::size_t>({places_, program.depth, program.commands.empty() ? 0U : 1U});
  }

  void fork(std::size_t passed_words, std::vector<Reading>& readings, std::size_t& forks,
            bool is_far_fetched = false) {
    if (++forks > fork_limit) {
      reading_.may_be_anything = true;
      return;
    }
    Reader other = *this;
    other.at_ += passed_words;
    other.reading_.is_far_fetched |= is_far_fetched;
    other.finish(readings, forks);
  }

  void take_option(const Word& word, std::vector<Reading>& readings, std::size_t& forks) {
    std::vector<Flag> flags = flags_in(word, reading_, level_);
    // In `-oc` Bash gives `-o` the next word, while zsh gives it the rest of this one.
    const Flag& valued = flags.back();
    const bool is_disputed = valued.needs_value && reading_.path[0]->runs == Runs::shell &&
                             word.text[1] != '-' &&
                             word.text.find(valued.name[1]) + 1 < word.text.size();
    reading_.may_be_anything |=
        is_disputed || std::ranges::count(flags, true, &Flag::needs_value) > 1;
    if (is_disputed && at_ < words_.size() && looks_like_option(words_[at_].text))
      flags.back().needs_value = false;
    for (Flag& flag : flags) reading_.flags.push_back(std::move(flag));
    const std::size_t last_index = reading_.flags.size() - 1;
    Flag& last = reading_.flags.back();
    const Word* next = at_ < words_.size() ? &words_[at_] : nullptr;
    const bool may_take_next =
        !last.is_known && !last.value && next != nullptr && !looks_like_option(next->text);
    if (may_take_next || (last.needs_value && next != nullptr))
      last.value = std::make_shared<const Word>(*next);
    if (!last.is_known && !last.value && !reading_.path.empty() && hides_an_option())
      return fork(1, readings, forks, true);
    if (last.needs_value && next != nullptr) {
      if ((last.may_lack_value && looks_like_option(next->text)) || may_be_a_switch(word))
        fork(0, readings, forks, true);
      ++at_;
      if (next->kind == Word::Kind::any) take_operand(*next, readings, forks);
    }
    if (defines_alias(reading_.flags[last_index])) reading_.may_be_anything = true;
    if (may_take_next && seeks() && word.text[0] == '-' &&
        reading_.path.back()->effect == Effect::not_builtin)
      fork(1, readings, forks);
  }

  // To npm, `--r` is not `--registry`: it could be several options, and so is a switch of its own.
  bool may_be_a_switch(const Word& option) const {
    const Program& program = *reading_.path[0];
    if (!seeks() || !program.is(Trait::any_dashes) || option.text.size() == 2) return false;
    return !program.option(option.text.starts_with("--") ? option.text : "-" + option.text);
  }

  // Whether the next word, unless it is itself a value, keeps a later one from being an option.
  bool hides_an_option() const {
    const auto may_be_option = [](const Word& word) {
      return looks_like_option(word.text) || (!word.is_known() && word.text.size() < 2);
    };
    if (at_ + 1 >= words_.size() || !looks_like_option(words_[at_].text)) return false;
    if (words_[at_].is("--")) return std::ranges::any_of(words_.subspan(at_ + 1), may_be_option);
    return looks_like_option(words_[at_ + 1].text) &&
           flags_in(words_[at_], reading_, level_).back().needs_value;
  }

  bool defines_alias(const Flag& flag) const {
    if (reading_.path.empty() || !flag.value || !flag.is_global ||
        !is_listed(reading_.path[0]->unsafe, flag.name))
      return false;
    return may_set(*flag.value, reading_.path[0]->aliasing);
  }

  void take_operand(const Word& word, std::vector<Reading>& readings, std::size_t& forks) {
    const bool is_any = word.kind == Word::Kind::any;
    if (!options_ended_ &&
        (is_any || (word.kind == Word::Kind::one && (word.text.empty() || word.text == "-")))) {
      reading_.flags.push_back({.word = &word, .level = level_});
    }
    if (is_any || places_ == 0) {
      reading_.operands.push_back({.word = &word});
      if (!is_any && !reading_.path.empty() && reading_.path.back()->is(Trait::options_first))
        options_ended_ = true;
      return;
    }
    if (!word.is_known() && at_ < words_.size()) reading_.may_be_anything = true;
    const Program* parent = reading_.path.back();
    const Program* command =
        word.is_known() && reading_.path.size() > level_ ? parent->command(word.text) : nullptr;
    if (command != nullptr && command->is(Trait::optional))
      fork(command->own_operands, readings, forks);
    reading_.operands.push_back({.word = &word, .parent = parent});
    --places_;
    ++level_;
    if (command != nullptr) enter(*command);
  }

  Words words_;
  std::size_t at_ = 1;
  Reading reading_;
  std::size_t level_ = 0;
  std::size_t places_ = 0;  // subcommands still to come
  bool options_ended_ = false;
};

}  // namespace

const Flag* Reading::find(std::string_view names) const {
  const auto found =
      std::ranges::find_if(flags, [&](const Flag& flag) { return is_listed(names, flag.name); });
  return found == flags.end() ? nullptr : &*found;
}

std::vector<const Word*> Reading::plain_operands() const {
  std::vector<const Word*> words;
  for (const Operand& operand : operands) {
    if (operand.parent == nullptr && !operand.is_separator) words.push_back(operand.word);
  }
  return words;
}

bool looks_like_option(std::string_view text) { return text.size() > 1 && text[0] == '-'; }

bool may_set(const Word& value, std::string_view starts) {
  const std::string setting = ascii_lower(value.text);
  return std::ranges::any_of(split_words(starts), [&](std::string_view start) {
    return setting.starts_with(start) || (!value.is_known() && start.starts_with(setting));
  });
}

std::vector<Flag> flags_in(const Word& word, const Reading& reading, std::size_t level) {
  const Scope scope(reading, level);
  const std::string_view text = word.text;
  const std::size_t equals = text.find('=');
  const bool one_dash_is_long = scope.has(Trait::long_options);
  std::string_view spelling = text.substr(0, equals);
  if (one_dash_is_long && spelling.starts_with("--")) spelling.remove_prefix(1);
  const bool lacks_a_dash = scope.has(Trait::any_dashes) && scope.is_long_with_one_dash(spelling);

  KnownOption::Value value{};
  std::vector<Flag> flags = {
      scope.flag(word, (lacks_a_dash ? "-" : "") + std::string(spelling), value)};
  if (equals != std::string_view::npos) flags[0].value = rest_of(word, equals + 1);
  flags[0].needs_value = value == KnownOption::Value::required && !flags[0].value;
  const bool is_whole = word.is_known() || flags[0].value;
  const bool is_shell = !reading.path.empty() && reading.path[0]->runs == Runs::shell;
  if (one_dash_is_long || lacks_a_dash || (text[0] != '-' && !is_shell) || text.size() < 2 ||
      text[1] == '-' || (is_whole && (flags[0].is_known || spelling.size() == 2))) {
    return is_whole ? flags : std::vector{Flag{.word = &word, .level = level}};
  }

  // An unknown program may read `-name` either way.
  if (!reading.path.empty()) flags.clear();
  bool follows_unknown_letter = false;  // which may take the rest of the word as its value
  for (std::size_t at = 1; at < text.size(); ++at) {
    const std::array<char, 2> letter = {text[0], text[at]};
    Flag& flag = flags.emplace_back(scope.flag(word, {letter.data(), letter.size()}, value));
    flag.may_lack_value |= follows_unknown_letter;
    follows_unknown_letter |= !flag.is_known;
    if (value == KnownOption::Value::none) continue;
    if (is_shell) {  // a shell takes the value from the next word, and reads on in this one
      flag.needs_value = true;
      continue;
    }
    if (at + 1 < text.size() || !word.is_known()) flag.value = rest_of(word, at + 1);
    flag.needs_value = value == KnownOption::Value::required && !flag.value;
    return flags;
  }
  if (!word.is_known()) flags.push_back({.word = &word, .level = level});
  if (is_shell) std::ranges::stable_sort(flags, {}, &Flag::needs_value);
  return flags;
}

std::vector<Reading> read(Words words, const Program* program) {
  std::vector<Reading> readings;
  std::size_t forks = 0;
  Reader(words, program).finish(readings, forks);
  return readings;
}

}  // namespace vaultc::programs
