// A start is traced as a command of the text would be, once under each of the program's names, and
// each layer is held to the restrictions. Two things differ from the text.
//
// Nothing needs guessing: what a shell or a wrapper goes on to start is judged in its own turn. So
// a script that a shell is handed is left alone, as is a word that only `xargs` will know.
//
// And not every restriction applies. One with `children` does everywhere. The rest do only where
// the text left doubt, and only along the script's own line: its shell, and the wrappers and shells
// that this leads to. The line ends at the first program that does work of its own, such as `make`.

#include "judge/starts.hpp"

#include "base/text.hpp"
#include "judge/checkouts.hpp"
#include "judge/decisions.hpp"

namespace vaultc::judge {
namespace {

using programs::Invocation;
using programs::Match;
using programs::Words;
using shell::Word;

// Each takes its job from the name that it is called by.
constexpr std::string_view many_in_one = "busybox toybox coreutils uutils ccache rustup";
// The script that one of these is given is a program too.
constexpr std::string_view interpreters = "node nodejs python python3 perl ruby";
// The files that package managers' commands are links to.
constexpr std::pair<std::string_view, std::string_view> entry_points[] = {
    {"npm-cli.js", "npm"}, {"npx-cli.js", "npx"}, {"yarn.js", "yarn"}, {"pnpm.cjs", "pnpm"}};

using Command = std::vector<std::string>;

void add_command(std::vector<Command>& commands, std::string_view path,
                 std::span<const std::string> arguments) {
  for (const auto& [file, program] : entry_points) {
    if (base_name(path) == file) path = program;
  }
  const auto is_same = [&](const Command& other) {
    return other[0] == path && other.size() == arguments.size() + 1;
  };
  if (path.empty() || std::ranges::any_of(commands, is_same)) return;
  Command& command = commands.emplace_back(1, std::string(path));
  command.insert(command.end(), arguments.begin(), arguments.end());
}

// An interpreter's arguments from its script on. Empty if it is given code or a module instead.
std::span<const std::string> from_the_script(std::span<const std::string> arguments) {
  constexpr std::string_view with_a_value = "-W -X -r --require --import --loader";
  while (!arguments.empty() && arguments[0].starts_with('-')) {
    const std::string& option = arguments[0];
    const bool is_cluster = !option.starts_with("--");
    const bool gives_code = is_listed("- --eval --print", option.substr(0, option.find('='))) ||
                            is_listed("-c -e -m", option.substr(0, 2)) ||
                            (is_cluster && contains(std::string_view("cemp"), option.back()) &&
                             !is_listed("-W -X -M -I", option.substr(0, 2)));
    if (gives_code) return {};
    const std::size_t taken = is_listed(with_a_value, option) ? 2 : 1;
    arguments = arguments.subspan(std::min(taken, arguments.size()));
  }
  return arguments;
}

// The file as commands, one for each name. A false `argv[0]` is no name, unless it is believed.
std::vector<Command> commands_of(const StartedFile& file, bool folders_count) {
  const auto arguments = std::span(file.arguments).subspan(file.arguments.empty() ? 0 : 1);
  const std::string called = file.arguments.empty() ? "" : programs::program_key(file.arguments[0]);
  std::vector<Command> commands;
  for (const std::string& name : file.names) {
    const auto has_this_name = [&](const Command& other) {
      return base_name(other[0]) == base_name(name) && other.size() == arguments.size() + 1;
    };
    if (!folders_count && std::ranges::any_of(commands, has_this_name)) continue;
    const std::string key = programs::program_key(name);
    // Through a link to BusyBox, `which sudo` is `busybox which sudo`, and not `busybox sudo`.
    const bool is_one_of_many =
        is_listed(many_in_one, key) && !called.empty() && !called.starts_with(key);
    add_command(commands, name, is_one_of_many ? std::span(file.arguments) : arguments);
    if (is_one_of_many || (key == "git" && called.starts_with("git-")))
      add_command(commands, called, arguments);
    if (!is_listed(interpreters, programs::without_version(key))) continue;
    if (const auto script = from_the_script(arguments); !script.empty())
      add_command(commands, script[0], script.subspan(1));
  }
  return commands;
}

// Whether the words of the text may have become these, from the second on.
bool became(Words expected, Words real) {
  std::size_t word = 1;
  std::size_t retry_word = 0;  // only the latest `any` is ever revisited
  for (std::size_t at = 1, retry_at = 0; word < expected.size() || at < real.size();) {
    if (word < expected.size() && expected[word].kind == Word::Kind::any) {
      retry_word = ++word;
      retry_at = at;
    } else if (word < expected.size() && at < real.size() && expected[word].may_be(real[at].text)) {
      ++word;
      ++at;
    } else if (retry_word > 0 && retry_at < real.size()) {
      word = retry_word;
      at = ++retry_at;
    } else {
      return false;
    }
  }
  return true;
}

// Whether it is there to start what it is given, and not to do work of its own.
bool only_starts_others(const Invocation& invocation) {
  const auto starts = [](const programs::Program* program) {
    return (program->runs != programs::Runs::nothing || !program->run_options.empty()) &&
           !program->is(programs::Trait::interprets);
  };
  return std::ranges::any_of(invocation.readings(), [&](const programs::Reading& reading) {
    return std::ranges::any_of(reading.path, starts);
  });
}

bool is_shell(const Layer& layer) {
  const programs::Program* program =
      layer.invocation ? layer.invocation->readings().back().innermost() : nullptr;
  return program != nullptr &&
         (program->runs == programs::Runs::shell || program->runs == programs::Runs::foreign);
}

// Whether the script's own line goes on through the traced program.
bool continues_the_line(const Trace& trace, bool is_script) {
  const TracedCommand& command = trace.commands[0];
  const bool has_doubt = std::ranges::any_of(
      trace.commands, [](const TracedCommand& any) { return !any.doubts.empty(); });
  if (has_doubt || std::ranges::any_of(command.layers, is_shell)) return true;
  if (!only_starts_others(command.layers[0].invocation.value())) return false;
  if (trace.commands.size() > 1) return true;
  // A wrapper that is a script, such as `xvfb-run`, also runs commands for itself. What it was
  // given is in full view, and has been judged.
  const bool is_in_full_view = std::ranges::all_of(command.layers.back().words, &Word::is_known);
  return command.layers.size() > 1 && !(is_script && is_in_full_view);
}

}  // namespace

class StartJudge::Hearing {
 public:
  Hearing(const StartJudge& judge, const Start& start)
      : judge_(judge),
        start_(start),
        applies_all_(start.lineage.is_scripts && judge.terms_.settles_doubt) {
    verdict_.lineage = start.lineage;
    verdict_.is_scripts_own = applies_all_;
  }

  StartVerdict run() && {
    bool continues = false;
    for (const StartedFile& file : start_.files) {
      const bool is_program = &file == start_.files.data();
      const std::vector<Command> commands =
          commands_of(file, judge_.names_for(start_.lineage).cares_for_folders());
      for (const Command& command : commands) {
        if (!judge_.may_matter(command[0], start_.lineage)) continue;
        const Trace trace =
            trace_command(command, {.working_folder = "/", .home = judge_.home_}, executables());
        const bool goes_on = is_program && !trace.commands[0].layers.empty() &&
                             continues_the_line(trace, start_.files.size() > 1);
        continues |= goes_on;
        hear(trace, goes_on, is_program && &command == commands.data());
      }
    }
    verdict_.lineage.is_scripts &= continues;
    follow_hosts();
    return std::move(verdict_);
  }

 private:
  const policy::Executables& executables() const { return judge_.policy_.executables; }

  void hear(const Trace& trace, bool goes_on, bool is_as_given) {
    // A script that it is handed, as by `git rebase -x`, gets no turn of its own if the line ends.
    const std::size_t count = applies_all_ && !goes_on ? trace.commands.size() : 1;
    for (const TracedCommand& command : std::span(trace.commands).first(count)) {
      for (const Layer& layer : command.layers) {
        const bool is_outermost = &layer == trace.commands[0].layers.data();
        if (layer.invocation) hear(layer, is_outermost && is_as_given);
      }
    }
  }

  void hear(const Layer& layer, bool is_as_given) {
    const Invocation& invocation = layer.invocation.value();
    std::optional<programs::Checkout> checkout;
    if (is_absolute(start_.folder) && judge_.reads_checkouts() && is_git_push(invocation))
      checkout =
          checkout_for(invocation, start_.folder, start_.variables, *start_.disk, judge_.home_);
    const bool is_whole = std::ranges::all_of(layer.words, &Word::is_known);
    for (const RuleMatch& found :
         judge_.rules_.restricting(invocation, !applies_all_, checkout ? &*checkout : nullptr)) {
      const bool gets_its_own_turn = found.match == Match::possible && !is_whole;
      if (!gets_its_own_turn && !is_excepted(*found.rule, layer.words))
        apply(found, layer, is_as_given);
    }
    if (start_.lineage.is_shown || (start_.lineage.is_scripts && judge_.terms_.has_suspects))
      note_suspicion(invocation);
  }

  // The text names a program bare, wherever PATH then finds it, and an exception holds for that.
  bool is_excepted(const CommandRule& rule, Words words) const {
    if (rule.unless.empty()) return false;
    std::vector<Word> respelt(words.begin(), words.end());
    const auto holds_as = [&](std::string_view name) {
      respelt[0].text = name;
      const Invocation invocation(respelt, executables());
      return std::ranges::any_of(rule.unless, [&](const policy::Pattern& exception) {
        return invocation.is_written_as(exception);
      });
    };
    const std::string& given = start_.files[0].names[0];
    return holds_as(base_name(words[0].text)) || holds_as(given) || holds_as(base_name(given));
  }

  // One rule may name many programs, and a yes to `npm publish` is none to `cargo publish`.
  bool is_approved(const CommandRule& rule, Words words) const {
    const auto is_this_program = [&](const Word& shown) {
      const std::string key = programs::program_key(shown.text);
      const std::vector<std::string>& names = start_.files[0].names;
      return key == programs::program_key(words[0].text) ||
             std::ranges::find(names, key, programs::program_key) != names.end();
    };
    return std::ranges::any_of(judge_.terms_.asked, [&](const AskedCommand& asked) {
      return asked.rule == &rule &&
             (start_.lineage.is_approved ||
              (is_this_program(asked.words[0]) && became(asked.words, words)));
    });
  }

  void apply(const RuleMatch& found, const Layer& layer, bool is_as_given) {
    const CommandRule& rule = *found.rule;
    const Decision decision = found.match == Match::possible ? Decision::prompt : rule.decision;
    if (decision == Decision::prompt && is_approved(rule, layer.words)) {
      verdict_.lineage.is_approved = true;
      return;
    }
    verdict_.asked.push_back({.rule = &rule, .words = {layer.words.begin(), layer.words.end()}});
    if (verdict_.rule != nullptr &&
        std::pair(decision, rule.decision) <= std::pair(verdict_.decision, verdict_.rule->decision))
      return;
    verdict_.decision = decision;
    verdict_.rule = &rule;
    std::vector<Word> bare = verdict_.asked.back().words;
    bare[0].text = std::string(base_name(bare[0].text));
    verdict_.reading = how_it_matches(found, bare, is_as_given);
  }

  // A command that the text does not show still meets the prompts of a `when`.
  void note_suspicion(const Invocation& invocation) {
    const std::vector<Conditions>& scopes = judge_.terms_.host_scopes;
    if (scopes.empty() || verdict_.lineage.scope != neighbours_scope) return;
    const std::vector<policy::Pattern>& conditions = judge_.policy_.conditions;
    for (std::size_t at = 0; at < conditions.size(); ++at) {
      if (scopes[neighbours_scope][at] == policy::Fit::elsewhere &&
          invocation.may_read_as(conditions[at], judge_.home_) != Match::no)
        verdict_.lineage.scope = suspects_scope;
    }
  }

  void follow_hosts() {
    verdict_.lineage.is_shown = false;
    if (!start_.lineage.is_shown || judge_.terms_.shown.empty()) return;
    const StartedFile& file = start_.files[0];
    const std::vector<Word> real = shell::known_words(file.arguments);
    std::optional<std::size_t> scope;
    for (const ShownCommand& shown : judge_.terms_.shown) {
      const bool is_this_one = base_name(shown.words[0].text) == base_name(file.names[0]) &&
                               (shown.may_be_projects_own || !start_.may_be_planted) &&
                               became(shown.words, real);
      if (!is_this_one) continue;
      verdict_.lineage.is_shown |= shown.leads_on;
      // Of two that it may be, the one that spells it out in full is the surer.
      if (shown.scope != neighbours_scope &&
          (!scope || std::ranges::all_of(shown.words, &Word::is_known)))
        scope = shown.scope;
    }
    verdict_.lineage.scope = scope.value_or(verdict_.lineage.scope);
  }

  const StartJudge& judge_;
  const Start& start_;
  bool applies_all_;
  StartVerdict verdict_;
};

StartJudge::StartJudge(const policy::Policy& policy, std::string home, StartTerms terms)
    : policy_(policy), home_(std::move(home)), terms_(std::move(terms)), rules_(policy, home_) {
  for (const CommandRule& rule : policy.commands) {
    if (rule.children) names_everywhere_.add(rule);
    if (terms_.settles_doubt && rule.decision != Decision::allow) names_on_the_line_.add(rule);
  }
}

const WatchedNames& StartJudge::names_for(const Lineage& lineage) const {
  return lineage.is_scripts && terms_.settles_doubt ? names_on_the_line_ : names_everywhere_;
}

bool StartJudge::may_matter(std::string_view path, const Lineage& lineage) const {
  if ((lineage.is_scripts || lineage.is_shown) && !terms_.host_scopes.empty()) return true;
  const std::string key = programs::program_key(path);
  const auto is_entry_point = [&](const auto& entry) { return entry.first == key; };
  return names_for(lineage).has(path, key) || programs::may_launch_others(key) ||
         is_listed(many_in_one, key) || is_listed(interpreters, programs::without_version(key)) ||
         std::ranges::any_of(entry_points, is_entry_point);
}

bool StartJudge::needs_lineage() const {
  return terms_.settles_doubt || !terms_.host_scopes.empty() || !terms_.asked.empty();
}

StartVerdict StartJudge::judge(const Start& start) const { return Hearing(*this, start).run(); }

void StartJudge::approve(std::span<const AskedCommand> commands) {
  terms_.asked.insert(terms_.asked.end(), commands.begin(), commands.end());
}

bool StartJudge::restricts() const { return restricts_starts(policy_, terms_); }

bool restricts_starts(const policy::Policy& policy, const StartTerms& terms) {
  return std::ranges::any_of(policy.commands, [&](const CommandRule& rule) {
    return rule.children || (terms.settles_doubt && rule.decision != Decision::allow);
  });
}

StartVerdict judge_child(const policy::Policy& policy, std::span<const std::string> words,
                         const Surroundings& surroundings) {
  return StartJudge(policy, surroundings.home)
      .judge({.files = {{.names = {words[0]}, .arguments = {words.begin(), words.end()}}},
              .lineage = Lineage{}.off_the_line(),
              .folder = surroundings.working_folder,
              .disk = surroundings.disk});
}

}  // namespace vaultc::judge
