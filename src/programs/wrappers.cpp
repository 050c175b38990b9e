#include "programs/wrappers.hpp"

#include <utility>

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::programs {
namespace {

using Kind = Launched::Kind;

// As shell text, with an expansion for what is not known.
std::string with_gap(const Word& word) {
  return word.is_known() ? word.text : word.text + "${unknown}" + word.suffix;
}

Word joined(Words words) {
  Word script;
  for (const Word& word : words) {
    if (!word.is_known()) script.kind = Word::Kind::one;
    script.text.append(with_gap(word)) += &word == &words.back() && script.is_known() ? "" : " ";
  }
  return script;
}

void blank_placeholder(std::vector<Word>& words, std::string_view placeholder, Word::Kind kind) {
  for (Word& word : words) {
    const std::size_t at = word.text.find(placeholder);
    if (word.is_known() && at != std::string::npos) word = {kind, word.text.substr(0, at)};
  }
}

bool contains_any_words(Words words) {
  return std::ranges::find(words, Word::Kind::any, &Word::kind) != words.end();
}

bool may_launch(const Program& program) {
  return program.runs != Runs::nothing || !program.script_options.empty() ||
         !program.script_settings.empty() || !program.run_options.empty();
}

// `git-push` is `git push`.
bool is_part_of_a_suite(const std::string& key) {
  const std::size_t dash = key.find('-');
  const Program* suite = dash == std::string::npos ? nullptr : find_program(key.substr(0, dash));
  return suite != nullptr && suite->is(Trait::dashed);
}

class Unwrapper {
 public:
  Unwrapper(const Invocation& invocation, const Reading& reading, const Program& program,
            std::vector<Launched>& out)
      : words_(invocation.words()), reading_(reading), program_(program), out_(out) {
    transparent_ =
        program_.is(Trait::transparent) && invocation.is_genuine() &&
        invocation.readings().size() == 1 &&
        std::ranges::all_of(reading.flags, [&](const Flag& flag) {
          const bool changes_syntax =
              flag.name == "-o" && program_.runs == Runs::shell &&
              !(flag.value && is_listed("errexit nounset pipefail xtrace", flag.value->text));
          return flag.name.empty() || (is_listed(program_.harmless, flag.name) && !changes_syntax);
        });
    const std::vector<const Word*> operands = reading.plain_operands();
    if (!operands.empty()) rest_ = {operands[0], words_.data() + words_.size()};
  }

  void run(const Word* input) {
    const bool has_idle_verb = !rest_.empty() && rest_[0].is_known() &&
                               !looks_like_option(rest_[0].text) &&
                               is_listed(program_.idle_options, rest_[0].text);
    if (has_idle_verb || reading_.find(program_.idle_options) != nullptr) return;
    if (program_.runs == Runs::find) return find_actions();
    for (const Flag& flag : reading_.flags) {
      if (flag.value && is_listed(program_.script_options, flag.name)) option_script(*flag.value);
      if (flag.value && flag.level == 0 && flag.name == "-c") setting_script(*flag.value);
      if (flag.value && program_.runs == Runs::module && is_listed(program_.run_options, flag.name))
        return module(flag);
    }
    if (reading_.may_be_anything && program_.runs != Runs::nothing)
      doubt("has options that are not understood");
    const bool is_switched = reading_.find(program_.run_options) != nullptr;
    if (program_.is(Trait::optional_operands)) command(0);
    if (program_.runs == Runs::command || is_switched) return command(program_.own_operands);
    if (program_.runs == Runs::script && !rest_.empty()) script(joined(rest_));
    if (program_.runs == Runs::scripts) {
      for (const Word* operand : reading_.plain_operands()) script(*operand);
    }
    if (program_.runs == Runs::login) login();
    if (program_.runs == Runs::first && rest_.size() > 1 && !rest_[0].is("-")) script(rest_[0]);
    if (program_.runs == Runs::shell) shell(input);
    if (program_.runs == Runs::separated) after_separator();
    if (program_.runs == Runs::foreign && (rest_.empty() || !reading_.flags.empty()))
      doubt("runs a script in a language that vaultc does not read");
  }

 private:
  Launched& add(Kind kind, Words words = {}) {
    return out_.emplace_back(Launched{
        .kind = kind,
        .words = {words.begin(), words.end()},
        .transparent = transparent_,
        .in_same_shell = program_.is(Trait::builtin),
        .elsewhere = !transparent_,
        .later = program_.is(Trait::later),
        .dialect = program_.is(Trait::bash) ? shell::Dialect::bash : shell::Dialect::posix});
  }

  void doubt(std::string reason) { add(Kind::unknown).doubt = std::move(reason); }

  void script(const Word& text) {
    if (!text.is_known()) doubt("runs a script that is not known until run time");
    add(Kind::script).words = {{.text = with_gap(text)}};  // what is known may still be forbidden
  }

  // `env -S` puts the remaining words after its text.
  void option_script(const Word& text) {
    if (!program_.is(Trait::splits)) return script(text);
    if (text.text.find_first_of("\\$") != std::string::npos || text.text.starts_with('-'))
      doubt("splits text in a way of its own");
    std::vector<Word> all = {text};
    for (const Word& word : std::exchange(rest_, {}))
      all.push_back({word.kind, shell_quote(word.text)});
    script(joined(all));
  }

  // `python -m NAME`, whose later options are the module's.
  void module(const Flag& flag) {
    const Word* after =
        std::min(flag.word + (flag.needs_value ? 2 : 1), words_.data() + words_.size());
    std::vector<Word>& words = add(Kind::wrapped, {after, words_.data() + words_.size()}).words;
    words.insert(words.begin(), flag.value ? *flag.value : Word{});
  }

  // `git -c core.pager=SCRIPT`.
  void setting_script(const Word& setting) {
    const std::optional<shell::Assignment> assignment = as_assignment(setting);
    if (!assignment || is_listed("true false 0 1", assignment->value.text)) return;
    const std::string name = ascii_lower(assignment->name);
    const auto names_it = [&](std::string_view glob) { return glob_matches(glob, name); };
    if (std::ranges::none_of(split_words(program_.script_settings), names_it)) return;
    Word text = assignment->value;
    if (text.text.starts_with('!')) {
      text.text.erase(0, 1);
    } else if (name.starts_with("alias.")) {
      return;  // it names a subcommand, which makes the reading anything
    }
    script(text);
    out_.back().written = setting.text;
  }

  void command(std::size_t own_operands) {
    Words rest = rest_.subspan(!rest_.empty() && rest_[0].is("-") ? 1 : 0);
    const Words own = rest.first(std::min(own_operands, rest.size()));
    if (contains_any_words(own)) doubt("runs a command that is not known until run time");
    rest = rest.subspan(own.size());
    while (program_.is(Trait::optional_operands) && !rest.empty() &&
           looks_like_option(rest[0].text))
      rest = rest.subspan(1);
    // A value that may be several words counts among the operands; look past it as well.
    while (rest.size() > 1 && rest[0].kind == Word::Kind::any) {
      doubt("runs a command that is not known until run time");
      rest = rest.subspan(1);
    }
    if (rest.size() > 1 && is_script_option(rest[0])) return script(rest[1]);
    std::vector<shell::Assignment> assignments;
    for (; !rest.empty(); rest = rest.subspan(1)) {
      if (rest[0].is("--") || rest[0].is("-")) continue;
      const auto assignment =
          program_.is(Trait::assignments) ? as_assignment(rest[0]) : std::nullopt;
      if (!assignment) break;
      assignments.push_back(*assignment);
    }
    if (rest.empty()) return shell_of_its_own();
    if (program_.is(Trait::quotes) && rest[0].text.find_first_of(" \t\n;&|$`") != std::string::npos)
      script(joined(rest));
    Launched& inner = add(Kind::wrapped, rest);
    inner.assignments = std::move(assignments);
    if (program_.is(Trait::packages) && rest[0].text.find('@', 1) != std::string::npos)
      inner.words[0].text.resize(rest[0].text.find('@', 1));
    if (const Flag* flag = reading_.find(program_.placeholder_options)) {
      blank_placeholder(inner.words, flag->value ? flag->value->text : "{}", Word::Kind::one);
      const auto overrides = [&](const Flag& later) {
        return later.word >= flag->word && is_listed(program_.append_options, later.name);
      };
      if (std::ranges::none_of(reading_.flags, overrides)) return;
    }
    if (program_.is(Trait::appends)) inner.words.push_back(Word::unknown(Word::Kind::any));
  }

  bool is_script_option(const Word& word) const {
    const std::optional<KnownOption> option = program_.option(word.text);
    return option && is_listed(program_.script_options, option->name);
  }

  void shell_of_its_own() {
    if (reading_.find(program_.shell_options) != nullptr ||
        (program_.is(Trait::logs_in) && reading_.find(program_.script_options) == nullptr))
      doubt("starts a shell that reads its input");
  }

  // `su USER -- -c SCRIPT` hands the rest to a shell.
  void login() {
    const std::vector<const Word*> operands = reading_.plain_operands();
    for (std::size_t at = 1; at < operands.size(); ++at) {
      if (looks_like_option(operands[at - 1]->text)) script(*operands[at]);
    }
    shell_of_its_own();
  }

  void shell(const Word* input) {
    const Words rest = rest_.subspan(!rest_.empty() && rest_[0].is("-") ? 1 : 0);
    const bool reads_input = rest.empty() || reading_.find("-s") != nullptr ||
                             rest[0].text.starts_with("/dev/") ||
                             rest[0].text.starts_with("/proc/");
    if (reading_.find("-c") != nullptr) {
      if (!rest.empty()) script(rest[0]);
    } else if (reads_input) {
      const bool reads_standard_input = rest.empty() || reading_.find("-s") != nullptr;
      if (input != nullptr && reads_standard_input) return script(*input);
      doubt("runs whatever script it is fed");
    } else {
      add(Kind::wrapped, rest).transparent = false;  // so a restriction on the file holds
    }
  }

  void after_separator() {
    const auto separator = std::ranges::find(reading_.operands, true, &Operand::is_separator);
    if (separator != reading_.operands.end() && separator->word != &words_.back())
      add(Kind::wrapped, {separator->word + 1, &words_.back() + 1});
  }

  void find_actions() {
    const auto ends_action = [](const Word& word) {
      return word.is(";") || (word.is("+") && (&word - 1)->is("{}"));
    };
    for (auto at = words_.begin(); at != words_.end(); ++at) {
      if (at->kind == Word::Kind::any && at->text.empty()) doubt("has a word that may be `-exec`");
      if (!at->is_known() || !is_listed("-exec -execdir -ok -okdir", at->text) ||
          at + 1 == words_.end())
        continue;
      // One that is an option's value would hide a real one up to its `;`.
      if ((at - 1)->is("-fprintf") || looks_like_option((at + 1)->text) ||
          is_listed("! ( ) ,", (at + 1)->text)) {
        doubt("has an `-exec` that may be another option's value");
        continue;
      }
      const auto end = std::find_if(at + 1, words_.end(), ends_action);
      if (end == at + 1) continue;
      Launched& inner = add(Kind::separate, {at + 1, end});
      inner.transparent = true;
      inner.elsewhere = at->text.ends_with("dir");
      // `{}` is a path under a starting point, so it is never an option.
      for (Word& word : inner.words) {
        if (word.is("{}") && words_[1].is_known() && !looks_like_option(words_[1].text))
          word = {Word::Kind::one, words_[1].text};
      }
      blank_placeholder(inner.words, "{}", Word::Kind::one);
      if (end != words_.end() && end->is("+")) inner.words.push_back(inner.words.back());
      at = end - 1;
    }
  }

  Words words_;
  const Reading& reading_;
  const Program& program_;
  std::vector<Launched>& out_;
  Words rest_;  // from the first operand on
  bool transparent_ = false;
};

}  // namespace

std::optional<shell::Assignment> as_assignment(const Word& word) {
  const std::size_t equals = word.text.find('=');
  if (word.kind == Word::Kind::any || equals == std::string::npos || equals == 0)
    return std::nullopt;
  return shell::Assignment{word.text.substr(0, equals),
                           {word.kind, word.text.substr(equals + 1), word.suffix}};
}

std::vector<Launched> launched_through(std::span<const shell::Assignment> assignments) {
  std::vector<Launched> launched;
  for (const shell::Assignment& assignment : assignments) {
    if (!assignment.value.is_known() || !is_variable_of(VariableKind::command, assignment.name))
      continue;
    launched.push_back({.kind = Kind::script,
                        .words = {assignment.value},
                        .written = assignment.name + "=" + assignment.value.text,
                        .elsewhere = true});
  }
  return launched;
}

bool may_launch_others(const std::string& key) {
  const Program* program = find_program(key);
  return (program != nullptr && (may_launch(*program) || !program->commands.empty())) ||
         is_part_of_a_suite(key);
}

std::vector<Launched> launched_by(const Invocation& invocation, const Word* input) {
  std::vector<Launched> launched;
  for (const Reading& reading : invocation.readings()) {
    for (const Program* program : reading.path) {
      if (may_launch(*program)) Unwrapper(invocation, reading, *program, launched).run(input);
    }
  }
  if (const std::string& key = invocation.key(); is_part_of_a_suite(key)) {
    const std::size_t dash = key.find('-');
    std::vector<Word> words = {{.text = key.substr(0, dash)}, {.text = key.substr(dash + 1)}};
    words.insert(words.end(), invocation.words().begin() + 1, invocation.words().end());
    launched.push_back({.words = std::move(words)});
  }
  return launched;
}

}  // namespace vaultc::programs
