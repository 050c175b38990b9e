#include "lint/diff.hpp"

#include "base/arena.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/comparison.hpp"
#include "lint/typed_examples.hpp"
#include "lint/witness.hpp"
#include "policy/undoable.hpp"
#include "programs/program.hpp"

namespace vaultc::lint {
namespace {

// What a command rule says, as a key. Writing every rule out as text would cost more than the rest
// of a comparison.
struct CommandMeaning {
  const policy::CommandRule* rule = nullptr;

  bool operator==(const CommandMeaning& other) const {
    return rule->decision == other.rule->decision && rule->pattern == other.rule->pattern &&
           rule->unless == other.rule->unless;
  }
};

std::size_t hash_of(const policy::Pattern& pattern, std::size_t hash) {
  constexpr std::size_t multiplier = 31;
  const auto mix = [&](std::string_view text) {
    hash = hash * multiplier + std::hash<std::string_view>()(text);
  };
  for (const policy::Element& element : pattern.elements) {
    hash = hash * multiplier + static_cast<std::size_t>(element.kind);
    for (const std::string& word : element.literals) mix(word);
    for (const policy::Wildcard& wildcard : element.wildcards) mix(wildcard.text());
  }
  return hash;
}

}  // namespace
}  // namespace vaultc::lint

template <>
struct std::hash<vaultc::lint::CommandMeaning> {
  std::size_t operator()(const vaultc::lint::CommandMeaning& meaning) const {
    std::size_t all = vaultc::lint::hash_of(meaning.rule->pattern, 0);
    for (const auto& exception : meaning.rule->unless) all = vaultc::lint::hash_of(exception, all);
    return all;
  }
};

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;
using policy::Policy;

constexpr const char* unruled_command = "any-other-command";

// What a policy decides where a rule that it lacks would match.
//
// A rule that only repeats this policy's default can make a difference only where a milder rule
// here matches too. A stricter one is either in both policies, or is examined in its own turn.
class Background {
 public:
  explicit Background(const Policy& policy)
      : policy_(policy), fallback_(access::Join().result(policy.command_fallback())) {
    for (const CommandRule& rule : policy.commands) {
      if (rule.decision >= fallback_) continue;
      const policy::Element& first = rule.pattern.elements[0];
      if (!is_literal(first)) milder_on_any_program_ = true;
      for (const std::string& word : first.literals)
        milder_programs_.insert(programs::program_key(word));
    }
  }

  bool has(const CommandRule& rule) const {
    const std::vector<CommandRule>& all = policy_.commands;
    return !all.empty() && !std::less{}(&rule, &all.front()) && !std::less{}(&all.back(), &rule);
  }

  bool already_says(const CommandRule& rule) const {
    if (rule.decision != fallback_ || milder_on_any_program_) return false;
    const policy::Element& first = rule.pattern.elements[0];
    if (!is_literal(first)) return milder_programs_.empty();
    return std::ranges::none_of(first.literals, [&](const std::string& word) {
      return milder_programs_.contains(programs::program_key(word));
    });
  }

 private:
  const Policy& policy_;
  Decision fallback_;
  std::set<std::string> milder_programs_;
  bool milder_on_any_program_ = false;
};

class CommandComparer {
 public:
  explicit CommandComparer(Comparison& comparison)
      : both_(comparison), space_(comparison.context.home) {}

  void run() {
    const auto meaning = [](const CommandRule& rule, const Policy&) {
      return CommandMeaning{&rule};
    };
    const auto changed = both_.changed(&Policy::commands, meaning);
    const bool has_new_default = differs({unruled_command});
    compare_executables();
    if (changed.empty()) return;
    for (const Policy* side : {&both_.before, &both_.after}) {
      for (const CommandRule& rule : side->commands) space_.add(rule);
    }
    const Background before(both_.before);
    const Background after(both_.after);
    for (const auto& [rule, side] : changed)
      examine(*rule, side == &both_.before ? after : before, has_new_default);
  }

 private:
  bool differs(const Command& command) {
    return both_.note(Change::Kind::command, "", command, both_.judge_before.decide(command),
                      both_.judge_after.decide(command));
  }

  std::pair<Decision, Decision> decisions_on(const Command& command) {
    return {both_.judge_before.decide(command), both_.judge_after.decide(command)};
  }

  // As `differs`, but notes a command that a person would type, where one shows the same.
  bool shows_difference(const Command& command, const CommandRule& rule) {
    if (!is_contrived(command, rule)) return differs(command);
    const auto decisions = decisions_on(command);
    if (decisions.first == decisions.second) return false;
    for (const Command& form : typed_forms(command, rule)) {
      if (decisions_on(form) == decisions) return differs(form);
    }
    // The change of the default says as much.
    return decisions == decisions_on({unruled_command}) || differs(command);
  }

  void examine(const CommandRule& rule, const Background& other_side, bool has_new_default) {
    const Witnesses result = space_.search(
        {.rule = rule,
         .is_witness =
             [&](const Command& command) {
               return (rule.decision != Decision::allow || rule.pattern.matches(command)) &&
                      shows_difference(command, rule);
             },
         .matters = [](const CommandRule&) { return true; },
         .settles =
             [&](const CommandRule& other) {
               return other_side.has(other) && other.decision >= rule.decision;
             },
         .depth = other_side.already_says(rule) ? Depth::instances : Depth::any,
         .needs_milder_rules = true,
         .wants_all = true});
    if (!result.found.empty() || has_new_default || differs_behind_wrapper(rule)) return;
    if (!result.is_certain) both_.doubt(rule, summary(rule));
  }

  // A restriction that only repeats the default still matters where a wrapper is allowed.
  bool differs_behind_wrapper(const CommandRule& rule) {
    if (rule.decision == Decision::allow) return false;
    if (!wrappers_) {
      wrappers_.emplace();
      for (const programs::Hazard& hazard : programs::known_hazards()) {
        const std::vector<std::string_view> words = split_words(hazard.command);
        if (!is_listed("PROGRAM PACKAGE", words.back())) continue;
        const Command command(words.begin(), words.end());
        if (both_.judge_before.decide(command) == Decision::allow ||
            both_.judge_after.decide(command) == Decision::allow)
          wrappers_->emplace_back(command.begin(), command.end() - 1);
      }
    }
    for (const Command& instance : instances_of(rule.pattern, 8)) {
      for (Command command : *wrappers_) {
        command.insert(command.end(), instance.begin(), instance.end());
        if (differs(command)) return true;
      }
    }
    return false;
  }

  void compare_executables() {
    if (both_.before.executables == both_.after.executables) return;
    for (const Policy* side : {&both_.before, &both_.after}) {
      for (const CommandRule& rule : side->commands) {
        for (Command command : instances_of(rule.pattern, 64)) {
          const auto old_paths = both_.before.executables.find(command[0]);
          const auto new_paths = both_.after.executables.find(command[0]);
          std::vector<std::string> paths =
              old_paths == both_.before.executables.end() ? Command{} : old_paths->second;
          if (new_paths != both_.after.executables.end())
            paths.insert(paths.end(), new_paths->second.begin(), new_paths->second.end());
          for (const std::string& path : paths) {
            command[0] = path;
            differs(command);
          }
        }
      }
    }
  }

  Comparison& both_;
  CommandSpace space_;
  std::optional<std::vector<Command>> wrappers_;
};

// A prompt that a checkpoint answers is still a prompt, so it takes a comparison of its own.
void compare_undoable(Comparison& whole) {
  if (!has_undoable_rules(whole.before) && !has_undoable_rules(whole.after)) return;
  const Policy before = with_undoable_allowed(whole.before);
  const Policy after = with_undoable_allowed(whole.after);
  Comparison relaxed{.before = before, .after = after, .context = whole.context};
  CommandComparer(relaxed).run();
  for (Change& change : relaxed.difference.changes) {
    // Otherwise the decisions themselves differ, which has been said.
    if (whole.judge_before.decide(change.argv) != Decision::prompt ||
        whole.judge_after.decide(change.argv) != Decision::prompt)
      continue;
    change.old_value = change.is_looser ? "prompt" : "undoable";
    change.new_value = change.is_looser ? "undoable" : "prompt";
    whole.note(std::move(change));
  }
  if (whole.difference.undecided.empty())
    whole.difference.undecided = std::move(relaxed.difference.undecided);
}

// What holds for a program that another starts: the rules with `children`, and otherwise `allow`.
Policy as_for_children(const Policy& policy) {
  Policy part{.defaults = {{.command = Decision::allow}}};
  std::ranges::copy_if(policy.commands, std::back_inserter(part.commands), &CommandRule::children);
  return part;
}

void compare_children(Comparison& whole) {
  const Policy before = as_for_children(whole.before);
  const Policy after = as_for_children(whole.after);
  if (before.commands.empty() && after.commands.empty()) return;
  Comparison part{.before = before, .after = after, .context = whole.context};
  CommandComparer(part).run();
  for (Change& change : part.difference.changes) {
    change.kind = Change::Kind::child;
    change.subject = shell_join(std::exchange(change.argv, {}));
    whole.note(std::move(change));
  }
  for (std::string& doubt : part.difference.undecided) {
    if (!contains(whole.difference.undecided, doubt))
      whole.difference.undecided.push_back(std::move(doubt));
  }
}

}  // namespace

std::string_view name_of(Change::Kind kind) {
  switch (kind) {
    case Change::Kind::command: return "command";
    case Change::Kind::child: return "child";
    case Change::Kind::host: return "host";
    case Change::Kind::address_behind_name: return "address-behind-name";
    case Change::Kind::request: return "request";
    case Change::Kind::credential: return "credential";
    case Change::Kind::read: return "read";
    case Change::Kind::write: return "write";
    case Change::Kind::execute: return "execute";
    case Change::Kind::connect: return "connect";
    case Change::Kind::variable: return "variable";
    case Change::Kind::syscall: return "syscall";
    case Change::Kind::unconfined: return "unconfined";
    case Change::Kind::limit: return "limit";
    case Change::Kind::port: return "port";
    case Change::Kind::configuration: return "setting";
    case Change::Kind::setting: break;
  }
  return "default";
}

bool Comparison::note(Change::Kind kind, const std::string& subject, const Command& argv,
                      Decision old_decision, Decision new_decision) {
  if (old_decision == new_decision) return false;
  note({.kind = kind,
        .subject = subject,
        .argv = argv,
        .old_value = std::string(name_of(old_decision)),
        .new_value = std::string(name_of(new_decision)),
        .is_looser = new_decision < old_decision});
  return true;
}

void Comparison::note(Change change) {
  const std::string key = format_text("{} {} {} {}", name_of(change.kind), change.subject,
                                      change.old_value, change.new_value);
  // What differs for every command is not repeated for each.
  if (!noted.contains(key) &&
      noted.insert(key + (change.argv.empty() ? "" : shell_join(change.argv))).second)
    difference.changes.push_back(std::move(change));
}

void Comparison::doubt(const policy::Rule& rule, const std::string& summary) {
  difference.undecided.push_back(
      format_text("{}: {} may make a difference; a glob, a regular expression or the policy's size "
                  "defeats the comparison",
                  rule.call.file_and_line(), shorten(summary)));
}

Difference diff(const Policy& before, const Policy& after, const compile::ProjectContext& context) {
  const ArenaScope arena;
  Comparison comparison{.before = before, .after = after, .context = context};
  CommandComparer(comparison).run();
  compare_undoable(comparison);
  compare_children(comparison);
  compare_sandboxes(comparison);
  compare_unconfined_rules(comparison);
  std::ranges::stable_sort(comparison.difference.changes, std::greater{}, &Change::is_looser);
  return std::move(comparison.difference);
}

}  // namespace vaultc::lint
