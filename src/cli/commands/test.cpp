#include <set>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/engine.hpp"

namespace vaultc::cli {
namespace {

// Answers the assertions, and notes which rules they reach.
class Examiner {
 public:
  explicit Examiner(const engine::Engine& engine) : engine_(engine) {}

  load::Answer answer(const load::Question& question) {
    using Kind = load::Question::Kind;
    if (question.kind == Kind::command || question.kind == Kind::script) {
      const judge::Verdict verdict = question.kind == Kind::script
                                         ? engine_.judge().script(question.words[0])
                                         : engine_.judge().command(question.words);
      for (const judge::CommandVerdict& command : verdict.commands) {
        for (const judge::Reason& reason : command.reasons) reach(rule_of(reason));
      }
      return {verdict.decision, explain(verdict)};
    }
    const policy::Conditions conditions = engine_.conditions_of(question.during);
    const access::Ruling ruling =
        question.kind == Kind::host
            ? engine_.judge_host(question.words[0], conditions)
            : engine_.judge_path(question.words[0], question.access, conditions);
    for (const access::RuleRef& rule : ruling.rules) reach(rule);
    return {ruling.decision, ruling.rules.empty() ? "no rule decides this"
                                                  : "decided by " + ruling.rules[0]->place()};
  }

  // The user's own rules, of the kinds that a test can reach.
  std::vector<access::RuleRef> unreached() const {
    const policy::Policy& policy = engine_.policy();
    std::vector<access::RuleRef> rules;
    const auto consider = [&](const policy::Rule& rule, std::string text) {
      access::RuleRef info = describe(rule, std::move(text));
      if (!rule.call.source->is_embedded() && !reached_.contains(info->place() + info->summary))
        rules.push_back(std::move(info));
    };
    for (const policy::CommandRule& rule : policy.commands) {
      if (!rule.has_example) consider(rule, summary(rule));
    }
    for (const policy::HostRule& rule : policy.hosts) consider(rule, summary(rule, policy));
    for (const policy::PathRule& rule : policy.paths) consider(rule, summary(rule, policy));
    return rules;
  }

 private:
  void reach(const access::RuleRef& rule) {
    if (rule) reached_.insert(rule->place() + rule->summary);
  }

  const engine::Engine& engine_;
  std::set<std::string> reached_;
};

int test_policy(const Arguments& arguments) {
  engine::Options options = engine_options(arguments);
  options.trust = load::Trust::granted;  // nothing runs, and the tests are of the policy as written
  const engine::Engine engine(options);
  Examiner examiner(engine);
  load::Loader& loader = *engine.discovered().loader;
  Json result = {
      {"passed", 0}, {"failed", 0}, {"tests", Json::array()}, {"unreached", Json::array()}};
  std::string text;
  for (const eval::Global* test : loader.tests()) {
    Json entry = {{"name", test->name},
                  {"file", test->definition.source->name()},
                  {"line", test->definition.line()},
                  {"passed", true}};
    try {
      loader.run_test(*test,
                      [&](const load::Question& question) { return examiner.answer(question); });
      text += "ok    " + test->name + "\n";
    } catch (const Error& error) {
      entry.update({{"passed", false}, {"error", to_json(error.diagnostic())}});
      text += "FAIL  " + test->name + "\n" + render(error.diagnostic());
    }
    Json& count = result[entry["passed"] ? "passed" : "failed"];
    count = count.get<int>() + 1;
    result["tests"].push_back(entry);
  }
  for (const access::RuleRef& rule : examiner.unreached()) {
    result["unreached"].push_back(
        {{"file", rule->file}, {"line", rule->line}, {"rule", rule->summary}});
    text +=
        printable(format_text("not reached: {}: {}", rule->place(), shorten(rule->summary, 160))) +
        "\n";
  }
  print(arguments.wants_json()
            ? dump_json(result) + "\n"
            : text + format_text("{} passed, {} failed\n", result["passed"].get<int>(),
                                 result["failed"].get<int>()));
  return result["failed"] == 0 ? 0 : 1;
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "run a policy's own test_* functions",
          .usage = "[POLICY]",
          .details =
              "Tests call assert_command, assert_script, assert_host and assert_path. Also lists "
              "the\nrules that no test or example reached. Exits with 0, 1 if a test failed, or 2.",
          .options = {format_option, workspace_option, home_option},
          .example = "vaultc test rules.star",
          .run = test_policy};
}

}  // namespace vaultc::cli
