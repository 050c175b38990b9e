// Does one reading of a command meet a pattern, in any spelling?
//
// The reading has sorted the words into options and operands. The pattern has not been sorted, and
// cannot be: in `["curl", "-X", ["POST", glob("P*")]]` only the command shows whether an element is
// an option, a value or an operand. So the matcher takes the elements in turn and tries each in
// every role, keeping the set of states that some choice of roles has reached:
//
//   - as an option, it is looked up among all the options of the current subcommand. Nothing is
//     used up, which is why order and clusters do not matter;
//   - as a value, it is compared with each value of the option that matched just before;
//   - as an operand, it takes the next one that fits. Others may be passed over, but not one in a
//     subcommand's place, and none at all for an exact pattern, unless `any_args` came before.
//
// A word that is not known until run time fits wherever one of its values would, and the state
// remembers that it guessed. A match with no guess is certain; one with a guess is possible. A
// single unknown word is not guessed to be both an option and an operand.

#include "programs/restriction.hpp"

#include <utility>

#include "base/path.hpp"
#include "base/text.hpp"
#include "programs/respellings.hpp"

namespace vaultc::programs {
namespace {

// Past this much work the answer is "possible", which fails closed.
constexpr std::size_t work_limit = 2'000'000;

// One way in which the elements so far can have matched.
struct State {
  std::size_t next = 0;   // operand
  std::size_t level = 0;  // subcommands matched
  std::string option;     // just matched, so the next element may be its value
  bool needs_value = false;
  bool option_guessed = false;
  bool unanchored = false;  // after `any_args`
  bool after_separator = false;
  bool guessed = false;
  bool guessed_single_option = false;
  std::size_t guessed_singles = 0;  // unknown single words used up

  bool operator==(const State&) const = default;
};

// `~/x`, `$HOME/x` and `a//b/.` are other spellings of the same paths.
std::string plain_path(std::string_view text, std::string_view home) {
  for (const std::string_view sign : {"~", "$HOME"}) {
    if (is_within(text, sign))
      return normal_path(std::string(home).append(text.substr(sign.size())), "/");
  }
  return has_text(text, "..") && !is_absolute(text) ? std::string(text)
                                                    : normal_path(text, "/(here)");
}

bool wants_only_options(const Element& element) {
  return element.kind == Element::Kind::one_of && element.wildcards.empty() &&
         std::ranges::all_of(element.literals, [](const std::string& literal) {
           return looks_like_option(literal) && literal != "--";
         });
}

class Matcher {
 public:
  Matcher(const Pattern& pattern, const Reading& reading, std::string_view home)
      : pattern_(pattern), reading_(reading), home_(home) {}

  Match run() {
    std::vector<State> states(1);
    for (const Element& element : std::span(pattern_.elements).subspan(1)) {
      for (const State& state : states) step(state, element);
      states = std::exchange(reached_, {});
      if (work_ > work_limit) return Match::possible;
      if (states.empty()) break;
    }
    Match best = reading_.may_be_anything ? Match::possible : Match::no;
    for (const State& state : states) best = std::max(best, conclude(state));
    return best;
  }

 private:
  void reach(State state) {
    work_ += reached_.size();
    if (work_ <= work_limit && !contains(reached_, state)) reached_.push_back(std::move(state));
  }

  bool same(std::string_view a, std::string_view b) const {
    return a == b || (pattern_.ignore_case && fold_case(a) == fold_case(b));
  }

  Match fits(const Element& element, const Word& word, const Program* parent = nullptr) const {
    if (!word.is_known()) {
      const bool may = element.kind != Element::Kind::one_of || !element.wildcards.empty() ||
                       std::ranges::any_of(element.literals, [&](const std::string& literal) {
                         return word.may_be(literal);
                       });
      return element.kind == Element::Kind::any_arg && word.kind == Word::Kind::one ? Match::certain
             : may ? Match::possible
                   : Match::no;
    }
    if (element.matches(word.text, pattern_.ignore_case)) return Match::certain;
    const Program* command = parent == nullptr ? nullptr : parent->command(word.text);
    const auto is_alias = [&](const std::string& literal) {
      if (parent != nullptr) return command != nullptr && is_listed(command->names, literal);
      if (!reading_.path.empty() && is_same_kind(*reading_.path[0], literal, word.text))
        return true;
      return (contains(literal, '/') || contains(word.text, '/')) &&
             plain_path(literal, home_) == plain_path(word.text, home_);
    };
    return std::ranges::any_of(element.literals, is_alias) ? Match::certain : Match::no;
  }

  bool is_in_scope(const Flag& flag, const State& state) const {
    if (state.unanchored || reading_.path.empty() || reading_.path[0]->is(Trait::floating))
      return true;
    return flag.level == state.level || (state.level > 0 && flag.level > state.level);
  }

  bool names(const Flag& flag, std::string_view name) const {
    const bool may_be_cut_short =
        !flag.is_known && flag.name.size() > 2 && flag.name.starts_with("--") &&
        (reading_.path.empty() || reading_.path[0]->is(Trait::abbreviates));
    return same(flag.name, name) || (may_be_cut_short && name.starts_with(flag.name));
  }

  static bool may_hold(const Word& word, const Flag& wanted) {
    if (word.kind == Word::Kind::any || word.may_be(wanted.name)) return true;
    const bool is_short = wanted.name.size() == 2;
    if (word.text.starts_with("--") && !is_short && !wanted.name.starts_with(word.text))
      return false;
    return wanted.needs_value || wanted.value || (!wanted.is_known && !is_short) ||
           std::ranges::all_of(word.suffix, is_letter);
  }

  // Looks for one option, and notes in `state` if that took a guess.
  bool find_flag(State& state, const Flag& wanted) {
    const Flag* guess = nullptr;
    work_ += reading_.flags.size();
    for (const Flag& flag : reading_.flags) {
      if (!is_in_scope(flag, state)) continue;
      if (flag.name.empty()) {
        if (may_hold(*flag.word, wanted) &&
            (guess == nullptr || flag.word->kind == Word::Kind::any))
          guess = &flag;
      } else if (names(flag, wanted.name)) {
        if (!wanted.value ||
            (flag.value && flag.value->is_known() && same(flag.value->text, wanted.value->text)))
          return true;
        if (flag.value && flag.value->may_be(wanted.value->text)) guess = &flag;
      }
    }
    if (guess == nullptr) return false;
    state.guessed = state.option_guessed = true;
    state.guessed_single_option |= guess->name.empty() && guess->word->kind == Word::Kind::one;
    return true;
  }

  void step_option(const State& before, const std::string& literal) {
    const Word word{.text = literal};
    const std::vector<Flag> wanted = flags_in(
        word, reading_,
        before.unanchored ? std::max<std::size_t>(reading_.path.size(), 1) - 1 : before.level);
    // For an unknown program the first is the whole word, which alone is enough.
    const std::size_t whole = reading_.path.empty() && wanted.size() > 1 ? 1 : 0;
    for (const std::span<const Flag> group :
         {std::span(wanted).first(whole), std::span(wanted).subspan(whole)}) {
      State state = before;
      if (group.empty() ||
          !std::ranges::all_of(group, [&](const Flag& flag) { return find_flag(state, flag); }))
        continue;
      if (!group.back().value) state.option = group.back().name;
      state.needs_value = group.back().needs_value;
      reach(std::move(state));
    }
  }

  void step_value(const State& before, State state, const Element& element) {
    Match best = before.option_guessed ? Match::possible : Match::no;
    for (const Flag& flag : reading_.flags) {
      if (flag.value && names(flag, before.option))
        best = std::max(best, fits(element, *flag.value));
    }
    state.guessed |= best == Match::possible;
    if (best != Match::no) reach(std::move(state));
  }

  void step_operand(const State& before, const Element& element) {
    bool has_guessed = false;
    bool has_passed_separator = false;
    // What looks like an option is an operand only where the pattern has ended the options too,
    // with `--` or with the command that a wrapper runs.
    bool options_ended = before.after_separator ||
                         (before.next > 0 && reading_.operands[before.next - 1].parent == nullptr);
    for (std::size_t at = before.next; at < reading_.operands.size() && ++work_ <= work_limit;
         ++at) {
      const Operand& operand = reading_.operands[at];
      const bool is_any = operand.word->kind == Word::Kind::any;
      const bool is_option = operand.word->is_known()
                                 ? looks_like_option(operand.word->text) &&
                                       contains(element.literals, operand.word->text)
                                 : has_passed_separator && wants_only_options(element);
      const bool is_other_meaning = !options_ended && !operand.is_separator && is_option;
      has_passed_separator |= operand.is_separator;
      const Match match =
          is_other_meaning ? Match::no : fits(element, *operand.word, operand.parent);
      options_ended = options_ended && (before.after_separator || !operand.is_separator);
      if (match == Match::certain ||
          (match == Match::possible && (is_any || !std::exchange(has_guessed, true)))) {
        State state = before;
        state.next = at + (is_any ? 0 : 1);
        state.level += operand.parent != nullptr ? 1 : 0;
        state.after_separator |= operand.is_separator;
        state.guessed |= match == Match::possible;
        state.guessed_singles += match == Match::possible && !is_any ? 1 : 0;
        state.unanchored = is_any || (before.unanchored && !pattern_.exact);
        reach(std::move(state));
        if (match == Match::certain && !pattern_.exact) return;
      }
      const bool holds_its_place =
          (operand.parent != nullptr || pattern_.exact) && !is_any && !operand.is_separator;
      if (holds_its_place && !before.unanchored) return;
    }
  }

  // `any_arg`, a glob or a regular expression may stand for an option too.
  void step_any_option(State state, const Element& element) {
    Match best = Match::no;
    for (const Flag& flag : reading_.flags) {
      if (!is_in_scope(flag, state)) continue;
      best = std::max(best, !flag.name.empty() && element.matches(flag.name)
                                ? Match::certain
                                : fits(element, *flag.word));
    }
    state.guessed |= best == Match::possible;
    if (best != Match::no) reach(std::move(state));
  }

  void step(const State& before, const Element& element) {
    State state = before;
    state.option.clear();
    state.needs_value = state.option_guessed = false;
    if (element.kind == Element::Kind::any_args) {
      state.unanchored = true;
      return reach(std::move(state));
    }
    if (!before.option.empty()) step_value(before, state, element);
    if (before.needs_value) return;
    step_operand(state, element);
    if (state.after_separator) return;
    if (element.kind == Element::Kind::any_arg || !element.wildcards.empty())
      step_any_option(state, element);
    for (const std::string& literal : element.literals) {
      if (looks_like_option(literal) && literal != "--") step_option(state, literal);
    }
  }

  // Whether an exact pattern accounts for this option.
  bool is_expected(const Flag& flag) const {
    const bool is_global = flag.is_global || (reading_.path.empty() && !reading_.operands.empty() &&
                                              flag.word < reading_.operands[0].word);
    return is_global || flag.name.empty() ||
           std::ranges::any_of(pattern_.elements, [&](const Element& element) {
             return element.matches(flag.word->text) ||
                    std::ranges::any_of(element.literals, [&](const std::string& literal) {
                      const Word word{.text = literal};
                      return looks_like_option(literal) &&
                             std::ranges::any_of(
                                 flags_in(word, reading_, flag.level),
                                 [&](const Flag& own) { return names(flag, own.name); });
                    });
           });
  }

  Match conclude(const State& state) const {
    const auto is_single = [](const Operand& operand) {
      return operand.word->kind == Word::Kind::one;
    };
    if (state.guessed_single_option && state.guessed_singles > 0 &&
        std::cmp_less_equal(std::ranges::count_if(reading_.operands, is_single),
                            state.guessed_singles)) {
      return Match::no;
    }
    bool guessed = state.guessed || reading_.is_far_fetched;
    if (pattern_.exact) {
      if (!std::ranges::all_of(reading_.flags, [&](const Flag& flag) { return is_expected(flag); }))
        return Match::no;
      for (const Operand& rest :
           std::span(reading_.operands)
               .subspan(state.unanchored ? reading_.operands.size() : state.next)) {
        if (rest.word->is_known() && !rest.is_separator) return Match::no;
        guessed = guessed || !rest.is_separator;
      }
    }
    return guessed ? Match::possible : Match::certain;
  }

  const Pattern& pattern_;
  const Reading& reading_;
  std::string_view home_;
  std::vector<State> reached_;
  std::size_t work_ = 0;
};

// Most restrictions on a program name another subcommand, and this finds that out cheaply.
bool names_other_subcommand(const Pattern& pattern, const Reading& reading) {
  if (pattern.elements.size() < 2 || pattern.ignore_case || reading.may_be_anything ||
      reading.operands.empty())
    return false;
  const Element& wanted = pattern.elements[1];
  const Operand& first = reading.operands[0];
  if (first.parent == nullptr || !first.word->is_known() || wanted.literals.empty() ||
      !wanted.wildcards.empty())
    return false;
  return std::ranges::none_of(wanted.literals, [&](const std::string& literal) {
    return literal.starts_with('-') || literal == first.word->text ||
           (reading.path.size() > 1 && is_listed(reading.path[1]->names, literal));
  });
}

}  // namespace

Match match_reading(const Pattern& pattern, const Reading& reading, std::string_view home) {
  return names_other_subcommand(pattern, reading) ? Match::no
                                                  : Matcher(pattern, reading, home).run();
}

}  // namespace vaultc::programs
