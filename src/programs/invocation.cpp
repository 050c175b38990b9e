#include "programs/invocation.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "programs/only_reading.hpp"

namespace vaultc::programs {
namespace {

constexpr std::string_view system_folders =
    "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /opt/homebrew/bin "
    "/run/current-system/sw/bin";

bool fits_word(const Element& element, const Word& word, bool ignore_case) {
  return word.is_known() ? element.matches(word.text, ignore_case)
                         : word.kind == Word::Kind::one && element.kind == Element::Kind::any_arg;
}

// What comes before `--only-reading`, if the pattern ends with that.
std::optional<Pattern> before_only_reading(const Pattern& pattern) {
  if (!is_only_reading_mark(pattern.elements.back()) || pattern.elements.size() == 1)
    return std::nullopt;
  return Pattern{.elements = {pattern.elements.begin(), pattern.elements.end() - 1},
                 .ignore_case = pattern.ignore_case};
}

}  // namespace

bool matches_literally(const Pattern& pattern, Words words) {
  return pattern.matches_each(words.size(), [&](const Element& element, std::size_t at) {
    return fits_word(element, words[at], pattern.ignore_case);
  });
}

std::optional<std::vector<Word>> with_globs_as_paths(const Invocation& invocation) {
  const Words words = invocation.words();
  if (std::ranges::none_of(words, &Word::is_glob)) return std::nullopt;
  // As an option's value, a glob that matches nothing could shift the words after it.
  for (const Flag& flag : invocation.readings().back().flags) {
    if (flag.needs_value && flag.value && flag.value->is_glob) return std::nullopt;
  }
  std::vector<Word> changed;
  for (const Word& word : words) {
    const bool is_path = word.is_glob && !word.text.empty() && word.text[0] != '-';
    changed.insert(changed.end(), is_path ? 2 : 1,
                   is_path ? Word{Word::Kind::one, word.text} : word);
  }
  return changed;
}

Invocation::Invocation(Words words, const policy::Executables& executables)
    : words_(words), key_(program_key(words[0].text)) {
  const Program* program = find_program(key_);
  readings_ = read(words, program);
  respellings_ = respellings_of(words, readings_);

  const std::string& path = words[0].text;
  const auto listed = executables.find(base_name(path));
  is_genuine_ = !contains(path, '/') || is_listed(system_folders, parent_path(path)) ||
                (listed != executables.end() && contains(listed->second, path));

  if (program == nullptr || program->harmless.empty()) return;
  const std::vector<Flag>& flags = readings_.back().flags;
  for (std::size_t at = 0; at < flags.size() && flags[at].word == words.data() + first_argument_;
       ++at) {
    const Flag& flag = flags[at];
    const bool shares_word = at + 1 < flags.size() && flags[at + 1].word == flag.word;
    if (!flag.is_global || shares_word || !is_listed(program->harmless, flag.name)) break;
    first_argument_ = std::min(first_argument_ + (flag.needs_value ? 2 : 1), words.size());
    if (flag.value && flag.value->kind == Word::Kind::any) first_argument_ = 1;
  }
}

bool Invocation::is_program(const Element& element, bool ignore_case) const {
  const std::string_view name = words_[0].text == "[" ? "test" : base_name(words_[0].text);
  return element.matches(words_[0].text, ignore_case) ||
         (is_genuine_ && element.matches(name, ignore_case));
}

bool Invocation::spells_unsafe_options(const Pattern& pattern) const {
  const Reading& reading = readings_.back();
  if (reading.path.empty() || reading.path[0]->unsafe.empty()) return true;
  return std::ranges::all_of(reading.flags, [&](const Flag& flag) {
    const bool is_unsafe = flag.name.empty()
                               ? flag.level == 0
                               : flag.is_global && is_listed(reading.path[0]->unsafe, flag.name);
    return !is_unsafe || (flag.word->is_known() && pattern.spells(flag.word->text));
  });
}

bool Invocation::only_reads() const {
  return std::ranges::all_of(
      readings_, [&](const Reading& reading) { return is_only_reading(words_, reading); });
}

std::string_view Invocation::implied_verb() const {
  const std::vector<const Program*>& path = readings_.back().path;
  if (words_.size() > 1 || path.empty()) return {};
  for (const Rewrite& rewrite : path[0]->also_runs) {
    if (rewrite.from.empty()) return rewrite.to;
  }
  return {};
}

bool Invocation::is_written_as(const Pattern& pattern) const {
  if (const std::optional<Pattern> start = before_only_reading(pattern))
    return is_written_as(*start) && only_reads();
  // A bare `yarn` is `yarn install`.
  if (const std::string_view verb = implied_verb(); !verb.empty() && pattern.elements.size() == 2) {
    if (is_program(pattern.elements[0], pattern.ignore_case) &&
        contains(pattern.elements[1].literals, verb))
      return true;
  }
  const auto matches_without = [&](std::size_t skipped) {
    return pattern.matches_each(
        words_.size() - skipped, [&](const Element& element, std::size_t at) {
          return at == 0 ? is_program(element, pattern.ignore_case)
                         : fits_word(element, words_[at + skipped], pattern.ignore_case);
        });
  };
  return (matches_without(0) || (first_argument_ > 1 && matches_without(first_argument_ - 1))) &&
         spells_unsafe_options(pattern);
}

Match Invocation::may_read_as(const Pattern& pattern, std::string_view home,
                              const Checkout* checkout) const {
  const Element& program = pattern.elements[0];
  const bool is_named =
      program.matches(words_[0].text) || program.matches(key_) ||
      program.matches(base_name(words_[0].text)) ||
      std::ranges::find(program.literals, key_, program_key) != program.literals.end();
  if (!is_named) return Match::no;
  if (const std::optional<Pattern> start = before_only_reading(pattern))
    return only_reads() ? may_read_as(*start, home) : Match::no;
  Match best = Match::no;
  if (asks_what_is_updated(pattern)) {
    for (const Reading& reading : readings_)
      best = std::max(best, match_push(pattern, reading, checkout));
    return best;
  }
  // After `any_args` a literal match could take an option's value for an option.
  const bool floats = std::ranges::find(pattern.elements, Element::Kind::any_args,
                                        &Element::kind) != pattern.elements.end();
  const auto fits = [&](const Element& element, std::size_t at) {
    return at == 0 || fits_word(element, words_[at], pattern.ignore_case);
  };
  if (!floats && pattern.matches_each(words_.size(), fits)) return Match::certain;
  for (const Reading& reading : readings_)
    best = std::max(best, match_reading(pattern, reading, home));
  for (const Respelling& respelling : respellings_) {
    for (const Reading& reading : respelling.readings)
      best = std::max(best, match_reading(pattern, reading, home));
  }
  return best;
}

}  // namespace vaultc::programs
