#include "engine/learn/command_proposals.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/log/redaction.hpp"
#include "judge/trace.hpp"
#include "lint/secrets.hpp"

namespace vaultc::engine {
namespace {

using judge::Reason;

bool starts_with_words(const Words& words, const Words& start) {
  return start.size() <= words.size() && std::equal(start.begin(), start.end(), words.begin());
}

bool matches_no_rule(const judge::Verdict& verdict, const std::string& text) {
  const auto is_default = [](const Reason& reason) {
    return reason.kind == Reason::Kind::fallback && reason.decision != access::Decision::allow;
  };
  const auto is_restriction = [](const Reason& reason) {
    return reason.kind == Reason::Kind::rule && reason.decision != access::Decision::allow;
  };
  return std::ranges::any_of(verdict.commands, [&](const judge::CommandVerdict& command) {
    return command.text == text && std::ranges::any_of(command.reasons, is_default) &&
           std::ranges::none_of(command.reasons, is_restriction);
  });
}

class CommandProposer {
 public:
  CommandProposer(const Needs& needs, const Engine& engine, Proposal& proposal)
      : needs_(needs), engine_(engine), proposal_(proposal) {
    for (const std::string& script : needs.declined_scripts) {
      for (ScriptPart& part : parts_of(script, engine)) declined_.insert(std::move(part.words));
    }
  }

  void run() {
    for (const CommandNeeds& command : needs_.commands) {
      if (!command.may_need_a_rule) continue;
      const judge::Verdict verdict = engine_.judge().script(command.script);
      for (const ScriptPart& part : parts_of(command.script, engine_)) {
        if (matches_no_rule(verdict, part.text)) generalise(part);
      }
    }
    policy::Policy amended = engine_.policy();
    for (auto& [rule, example] : merged_rules()) {
      proposal_.rules.push_back({.comment = example, .call = summary(rule)});
      amended.commands.push_back(std::move(rule));
    }
    list_what_still_asks(WholeJudge(amended, engine_));
  }

 private:
  bool covers_one_declined(const Words& prefix) const {
    const auto next = declined_.lower_bound(prefix);
    return next != declined_.end() && starts_with_words(*next, prefix);
  }

  bool is_covered(const Words& words, std::size_t longest) const {
    for (std::size_t size = 1; size <= longest; ++size) {
      if (prefixes_.contains({words.begin(), words.begin() + static_cast<std::ptrdiff_t>(size)}))
        return true;
    }
    return false;
  }

  void generalise(const ScriptPart& part) {
    constexpr std::size_t longest_prefix = 8;
    if (is_covered(part.words, std::min(part.words.size(), longest_prefix))) return;
    const std::optional<Words> prefix = safe_prefix(part.words, engine_);
    if (prefix && !covers_one_declined(*prefix)) {
      prefixes_.emplace(*prefix, part.text);
      return;
    }
    const policy::CommandRule exact{.pattern = pattern_of(part.words, true)};
    std::string objection;
    if (!part.is_whole || has_text(part.text, lint::mask)) {
      objection = "no prefix of it is safe to allow, and some of its words are not known";
    } else if (declined_.contains(part.words)) {
      objection = "it was also declined";
    } else if (const std::optional<Diagnostic> finding = first_finding(summary(exact), engine_)) {
      objection = "`lint` would say: " + finding->message;
    }
    if (objection.empty()) {
      exact_.insert(part.words);
    } else {
      proposal_.withheld[objection].insert("running " + part.text);
      explained_.insert(part.text);
    }
  }

  // Prefixes that differ only in their last word become one rule. Each comes with its comment.
  std::vector<std::pair<policy::CommandRule, std::string>> merged_rules() const {
    std::vector<std::pair<policy::CommandRule, std::string>> rules;
    std::map<Words, std::size_t> by_start;
    for (const auto& [prefix, example] : prefixes_) {
      if (is_covered(prefix, prefix.size() - 1)) continue;
      const Words start(prefix.begin(), prefix.end() - 1);
      const auto [known, is_new] = by_start.try_emplace(start, rules.size());
      if (is_new || start.empty()) {
        rules.emplace_back(policy::CommandRule{.pattern = pattern_of(prefix, false)},
                           format_text("For commands like {}.", mention_of(example, engine_)));
      } else {
        rules[known->second].first.pattern.elements.back().literals.push_back(prefix.back());
      }
    }
    for (const Words& words : exact_) {
      if (!is_covered(words, words.size()))
        rules.emplace_back(policy::CommandRule{.pattern = pattern_of(words, true)},
                           "Only this very command, since a prefix would allow too much.");
    }
    return rules;
  }

  void list_what_still_asks(const WholeJudge& judge) {
    for (const CommandNeeds& needs : needs_.commands) {
      if (!needs.may_need_a_rule) continue;
      for (const judge::CommandVerdict& command : judge.script(needs.script).commands) {
        // Paths and hosts have proposals of their own.
        const auto reason = std::ranges::find_if(command.reasons, [](const Reason& found) {
          return found.decision != access::Decision::allow && found.kind != Reason::Kind::path &&
                 found.kind != Reason::Kind::host;
        });
        if (reason == command.reasons.end() || explained_.contains(command.text)) continue;
        proposal_.withheld[objection_in(*reason)].insert("running " + command.text);
      }
    }
  }

  static std::string objection_in(const Reason& reason) {
    const access::RuleRef rule = reason.command_rule != nullptr ? rule_of(reason) : nullptr;
    if (rule) return format_text("{} restricts it, and no allow undoes that", rule->place());
    return reason.kind == Reason::Kind::fallback ? "no narrow rule would allow it as it is written"
                                                 : "it " + reason.message;
  }

  const Needs& needs_;
  const Engine& engine_;
  Proposal& proposal_;
  std::set<Words> declined_;
  std::map<Words, std::string> prefixes_;  // to a command that has it
  std::set<Words> exact_;
  std::set<std::string> explained_;
};

}  // namespace

std::vector<ScriptPart> parts_of(const std::string& script, const Engine& engine) {
  const judge::Trace trace =
      judge::trace_script(script, {.home = engine.context().home}, engine.policy().executables);
  std::vector<ScriptPart> parts;
  for (const judge::TracedCommand& command : trace.commands) {
    if (command.needs_no_rule || command.layers.empty()) continue;
    // An allow for the program inside does not hold through every wrapper.
    const auto layer = std::find_if(command.layers.rbegin(), command.layers.rend() - 1,
                                    [](const judge::Layer& found) { return !found.is_tainted; });
    ScriptPart part{.text = command.text};
    for (const shell::Word& word : layer->words) {
      if (!word.is_known()) break;
      part.words.push_back(word.text);
    }
    part.is_whole = part.words.size() == layer->words.size();
    if (!part.words.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

std::string mention_of(const std::string& script, const Engine& engine) {
  constexpr std::size_t longest_mention = 50;
  const Redactor redactor(engine.policy(), engine.options().environment, script);
  return "`" + shorten(redactor.redacted(script), longest_mention) + "`";
}

void propose_commands(const Needs& needs, const Engine& engine, Proposal& proposal) {
  CommandProposer(needs, engine, proposal).run();
}

}  // namespace vaultc::engine
