#include "engine/policies/policy_tests.hpp"

#include <set>

#include "engine/engine.hpp"
#include "engine/policies/policy_search.hpp"
#include "judge/starts.hpp"

namespace vaultc::engine {
namespace {

// Answers the assertions, and notes which rules they reach.
class Examiner {
 public:
  explicit Examiner(const Engine& engine) : engine_(engine) {}

  load::Answer answer(const load::Question& question) {
    using Kind = load::Question::Kind;
    const std::string& subject = question.words[0];
    if (question.kind == Kind::command) return noting(engine_.judge().command(question.words));
    if (question.kind == Kind::child) return answer_for_child(question.words);
    if (question.kind == Kind::script) return noting(engine_.judge().script(subject));
    const policy::Conditions conditions = engine_.conditions_of(question.during);
    if (question.kind == Kind::host) return noting(engine_.judge_host(subject, conditions));
    if (question.kind == Kind::request) return noting(engine_.judge_request(subject, conditions));
    return noting(engine_.judge_path(subject, question.access, conditions));
  }

  std::vector<access::RuleRef> unreached() const {
    const policy::Policy& policy = engine_.policy();
    const auto is_unreached = [&](const policy::Rule& rule) {
      return !rule.call.source->is_embedded() && !rule.is_implied && !reached_.contains(rule.id);
    };
    std::vector<access::RuleRef> rules;
    for (const policy::CommandRule& rule : policy.commands) {
      if (!rule.has_example && is_unreached(rule)) rules.push_back(describe(rule, summary(rule)));
    }
    for (const policy::HostRule& rule : policy.hosts) {
      if (is_unreached(rule)) rules.push_back(describe(rule, summary(rule, policy)));
    }
    for (const policy::RequestRule& rule : policy.requests) {
      if (is_unreached(rule)) rules.push_back(describe(rule, summary(rule, policy)));
    }
    for (const policy::PathRule& rule : policy.paths) {
      if (is_unreached(rule)) rules.push_back(describe(rule, summary(rule, policy)));
    }
    return rules;
  }

 private:
  load::Answer answer_for_child(std::span<const std::string> words) {
    const compile::ProjectContext& context = engine_.context();
    const judge::StartVerdict verdict = judge::judge_child(
        engine_.policy(), words,
        {.working_folder = context.working_folder, .home = context.home, .disk = context.disk});
    for (const judge::AskedCommand& met : verdict.asked) reached_.insert(met.rule->id);
    return {.decision = verdict.decision,
            .explanation = verdict.rule == nullptr
                               ? "no rule with `children = True` matches it"
                               : "decided by " + verdict.rule->call.file_and_line()};
  }

  load::Answer noting(const judge::Verdict& verdict) {
    for (const judge::CommandVerdict& command : verdict.commands) {
      for (const judge::Reason& reason : command.reasons) {
        if (const access::RuleRef rule = rule_of(reason)) reached_.insert(rule->id);
      }
    }
    return {.decision = verdict.decision, .explanation = explain(verdict)};
  }

  load::Answer noting(const access::Ruling& ruling) {
    for (const access::RuleRef& rule : ruling.rules) reached_.insert(rule->id);
    return {.decision = ruling.decision,
            .explanation = ruling.rules.empty() ? "no rule decides this"
                                                : "decided by " + ruling.rules[0]->place()};
  }

  const Engine& engine_;
  std::set<access::RuleId> reached_;
};

}  // namespace

TestReport run_policy_tests(Options options, const TestFilter& is_wanted) {
  if (options.files == nullptr) vet_named_files(options, options.policies);
  options.trust = load::Trust::as_written;
  const Engine engine(options);
  Examiner examiner(engine);
  const auto oracle = [&](const load::Question& question) { return examiner.answer(question); };
  load::Loader& loader = *engine.discovered().loader;
  TestReport report;
  for (const eval::Global* test : loader.tests()) {
    TestResult result{.name = test->name,
                      .file = test->definition.source->name(),
                      .line = test->definition.line()};
    if (is_wanted && !is_wanted(result)) continue;
    try {
      loader.run_test(*test, oracle);
    } catch (const Error& error) {
      result.failure = error.diagnostic();
    }
    report.results.push_back(std::move(result));
  }
  report.unreached = examiner.unreached();
  return report;
}

}  // namespace vaultc::engine
