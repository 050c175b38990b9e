#include <set>

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "programs/program.hpp"

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;
using programs::HazardKind;

bool is_saved_script(const Command& words) {
  constexpr std::size_t long_script = 200;
  const bool is_shell =
      is_listed("sh bash zsh dash pwsh powershell cmd", programs::program_key(words[0]));
  return std::any_of(words.begin() + 1, words.end(), [&](const std::string& word) {
    return (is_shell && contains(trim(word), ' ')) || contains(trim(word), '\n') ||
           word.size() > long_script;
  });
}

Command respelt(Command words, const std::string& word, const Command& replacement) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end())
    words.insert(words.erase(found), replacement.begin(), replacement.end());
  return words;
}

// Whether a word with spaces stands where a program, a subcommand or an option belongs.
bool holds_several_words(const policy::Pattern& pattern, std::size_t position,
                         const std::string& word) {
  const std::vector<std::string_view> parts =
      contains(word, ' ') ? split_words(word) : std::vector<std::string_view>{};
  if (parts.size() < 2) return false;
  if (position == 0)
    return word.find_first_of("/\\") > word.find(' ') || parts.back().starts_with('-');
  if (parts[0].starts_with('-')) return !contains(parts[0], '=');
  const programs::Program* program =
      position == 1 && !pattern.elements[0].literals.empty()
          ? programs::find_program(programs::program_key(pattern.elements[0].literals[0]))
          : nullptr;
  return program != nullptr && (program->depth > 0 || !program->commands.empty());
}

void check_word(Inspection& inspection, const CommandRule& rule, std::size_t position,
                const std::string& word) {
  const auto example = [&](const Command& replacement) {
    policy::Pattern chosen = rule.pattern;
    chosen.elements[position] = policy::Element::literal(word);
    const std::vector<Command> instances = instances_of(chosen, 1);
    return instances.empty() ? Command{} : respelt(instances[0], word, replacement);
  };
  if (holds_several_words(rule.pattern, position, word)) {
    const std::vector<std::string_view> parts = split_words(word);
    const Command words(parts.begin(), parts.end());
    const std::string list = starlark_list(words);
    return inspection.report(
        rule.call, ErrorCode::several_words,
        format_text("{} is one word, so this does not match the command as people type it",
                    shorten(starlark_quote(word))),
        "write " + shorten(list.substr(1, list.size() - 2)), example(words));
  }
  // Restrictions see through `~` and `$HOME`. After an option, a `*` may be the program's own.
  const bool is_home = is_within(word, "~") || is_within(word, "$HOME");
  const bool follows_option =
      position > 0 &&
      std::ranges::any_of(rule.pattern.elements[position - 1].literals,
                          [](const std::string& text) { return text.starts_with('-'); });
  const bool is_variable =
      word.size() > 1 && word[0] == '$' && (is_name_character(word[1]) || word[1] == '{');
  if (contains(word, '*') && !contains(word, ' ') &&
      !(follows_option && rule.decision == Decision::allow && word != "*")) {
    inspection.report(rule.call, ErrorCode::literal_pattern,
                      format_text("{} matches only a literal `*`", shorten(starlark_quote(word))),
                      word == "*"
                          ? "leave it out, since a prefix takes any further words; or use any_arg()"
                          : "write glob(" + shorten(starlark_quote(word)) + ")",
                      example({replace_all(word, "*", "x")}));
  } else if (is_home ? rule.decision == Decision::allow : is_variable && !contains(word, ' ')) {
    inspection.report(
        rule.call, ErrorCode::literal_pattern,
        format_text("the shell expands {} before a rule sees it", shorten(starlark_quote(word))),
        "write the value itself, or use glob() or any_arg()");
  }
}

void check_exact_restriction(Inspection& inspection, const CommandRule& rule) {
  for (Command command : instances_of(rule.pattern, 1)) {
    command.emplace_back("more");
    if (inspection.judge.decide(command) >= rule.decision) continue;
    inspection.report(rule.call, ErrorCode::exact_restriction,
                      "one more argument escapes this restriction", "use prefix_rule", command);
  }
}

struct Hazard {
  HazardKind kind = HazardKind::shell;
  Command command;
};

// The known hazards, and each again as the policy's allows spell its start: `/opt/bin/python3.12`,
// `timeout 30`, `find src`.
std::vector<Hazard> hazards_for(const policy::Policy& policy) {
  std::set<Command> starts;
  for (const CommandRule& rule : policy.commands) {
    if (rule.decision != Decision::allow || rule.pattern.exact || rule.pattern.elements.size() > 3)
      continue;
    for (Command& instance : instances_of(rule.pattern, 64)) starts.insert(std::move(instance));
  }
  std::vector<Hazard> known;
  for (const programs::Hazard& hazard : programs::known_hazards()) {
    const std::vector<std::string_view> words = split_words(hazard.command);
    known.push_back({.kind = hazard.kind, .command = {words.begin(), words.end()}});
  }
  std::vector<Hazard> all = known;
  for (const Command& start : starts) {
    const std::string key = programs::program_key(start[0]);
    const std::string_view name = programs::without_version(key);
    for (const Hazard& hazard : known) {
      if (hazard.command[0] != name) continue;
      Command respelling = hazard.command;
      respelling[0] = start[0];
      if (start.size() == 2 && is_listed("9 .", respelling[1]) && !start[1].starts_with('-'))
        respelling[1] = start[1];
      if (respelling != hazard.command && start.size() <= respelling.size() &&
          std::equal(start.begin(), start.end(), respelling.begin()))
        all.push_back({.kind = hazard.kind, .command = std::move(respelling)});
    }
  }
  return all;
}

struct Advice {
  const char* effect;
  const char* fix;
};

Advice advice_on(HazardKind kind) {
  if (kind == HazardKind::editor)
    return {.effect = "can change files or run programs",
            .fix = "except the dangerous options with `unless`, or use \"prompt\""};
  if (kind == HazardKind::client)
    return {.effect = "reaches any host wherever no sandbox confines it",
            .fix = "add network_rule() for the hosts that it may reach"};
  return {.effect = "runs any code", .fix = "name what it may run, or use \"prompt\""};
}

}  // namespace

void check_wording(Inspection& inspection) {
  for (const CommandRule& rule : inspection.policy.commands) {
    const std::vector<policy::Element>& elements = rule.pattern.elements;
    const auto holds_secret = [](const policy::Element& element) {
      return std::ranges::any_of(element.literals, looks_secret);
    };
    if (std::ranges::any_of(elements, holds_secret) || looks_secret(rule.justification)) {
      inspection.report(rule.call, ErrorCode::secret, "this rule holds what looks like a secret",
                        "remove it from the policy and its history, and replace the secret");
      continue;
    }
    const std::vector<Command> instances = instances_of(rule.pattern, 1);
    if (rule.decision == Decision::allow && !instances.empty() && is_saved_script(instances[0])) {
      inspection.report(rule.call, ErrorCode::saved_script,
                        "this allows one particular script, which is unlikely to come again",
                        "remove it, and allow the commands in it instead");
      continue;
    }
    for (std::size_t position = 0; position < elements.size(); ++position) {
      for (const std::string& word : elements[position].literals)
        check_word(inspection, rule, position, word);
    }
    if (rule.pattern.exact && rule.decision != Decision::allow)
      check_exact_restriction(inspection, rule);
  }
}

void check_hazards(Inspection& inspection) {
  const policy::Policy& policy = inspection.policy;
  // Host rules are what `curl` is held to, so the Judge decides whether it reaches anywhere.
  for (const Hazard& hazard : hazards_for(policy)) {
    const judge::Verdict verdict = inspection.judge.verdict(hazard.command);
    if (verdict.decision != Decision::allow || verdict.commands.empty()) continue;
    const Advice advice = advice_on(hazard.kind);
    for (const judge::Reason& reason : verdict.commands[0].reasons) {
      if (reason.command_rule == nullptr) continue;
      inspection.report(reason.command_rule->call, ErrorCode::broad_allow,
                        format_text("this allows more than it seems to: `{}` {}", hazard.command[0],
                                    advice.effect),
                        advice.fix, hazard.command);
    }
  }
}

}  // namespace vaultc::lint
