#include <doctest/doctest.h>

#include "base/text.hpp"
#include "engine/log/audit.hpp"
#include "engine/policies/policy_search.hpp"
#include "engine/policies/trust_review.hpp"
#include "host/files.hpp"
#include "support/scratch_folder.hpp"

namespace vaultc::engine {
namespace {

using access::Access;
using access::Decision;

// A user with a home, a project and variables that the test's process does not have.
struct User {
  explicit User(const std::string& name) {
    home.write(".config/vault/vault.toml", "audit_log = \"~/audit\"");
    home.write(".config/vault/own.star", R"(path_rule("$NOTES", decision = "forbidden"))");
    home.write("project/rules.star", "prefix_rule([\"" + name + "\"])");
    options.working_folder = home / "project";
    options.environment.entries = {"HOME=" + home.path(), "NOTES=/notes/" + name,
                                   "OWN_TOKEN=secret-of-" + name};
  }

  std::string log() const { return host::read_file(home / "audit"); }

  testing::ScratchFolder home;
  Options options;
};

Decision decision_of(const Engine& engine, const std::string& script) {
  return engine.judge().script(script).decision;
}

TEST_CASE("two engines work side by side") {
  const User ann("ann");
  const User bob("bob");
  grant_trust(review_trust(ann.options));
  const Engine first(ann.options);
  const Engine second(bob.options);

  CHECK(decision_of(first, "ann") == Decision::allow);
  CHECK(decision_of(second, "ann") == Decision::prompt);
  CHECK(decision_of(second, "bob") == Decision::prompt);
  CHECK(first.discovered().has_accepted_copy());
  CHECK(second.discovered().trust == load::TrustState::untrusted);

  CHECK(first.judge_path("/notes/ann", Access::read).decision == Decision::forbidden);
  CHECK(second.judge_path("/notes/ann", Access::read).decision == Decision::allow);
  CHECK(second.judge_path("/notes/bob", Access::read).decision == Decision::forbidden);

  const std::string command = "echo secret-of-ann secret-of-bob";
  Audit(first, "run", command).record(Exited{});
  Audit(second, "run", command).record(Exited{});
  CHECK(has_text(ann.log(), "echo [hidden] secret-of-bob"));
  CHECK(has_text(bob.log(), "echo secret-of-ann [hidden]"));
}

TEST_CASE("each event keeps its version 1 line") {
  const User user("ann");
  const Engine engine(user.options);
  const auto rule = std::make_shared<access::RuleInfo>(
      access::RuleInfo{.file = "p.star", .line = 4, .summary = "path_rule()"});
  using Approval = Approval;
  const std::vector<std::pair<AuditEvent, std::string>> cases = {
      {Decided{.decision = Decision::prompt, .rules = {rule, rule}},
       R"("decision" "decision":"prompt","rules":"p.star:4"})"},
      {Decided{}, R"("decision" "decision":"abstain","rules":""})"},
      {Answered{.answer = Approval::yes_flag}, R"("approval" "answer":"--yes"})"},
      {Answered{.answer = Approval::no, .rule = rule},
       R"x("approval" "rule":"path_rule() (p.star:4)","answer":"no"})x"},
      {Answered{.answer = Approval::once, .host = "a.test:443"},
       R"("approval" "host":"a.test:443","answer":"once"})"},
      {Noted{.kind = EventKind::refused_connection,
             .subject = "secret-of-ann.test:80",
             .reason = "why"},
       R"("refused-connection" "host":"[hidden].test:80","reason":"why"})"},
      {Exited{.status = 7}, R"("exit" "status":7})"}};
  const std::string shared =
      R"(,"workspace":")" + engine.context().workspace + R"(","command":"ls",)";
  for (const auto& [event, expected] : cases) {
    Audit(engine, "run", "ls").record(event);
    const std::string log = replace_all(user.log(), shared, " ");
    CHECK_MESSAGE(log.ends_with(R"("source":"run","event":)" + expected + "\n"), log);
  }
}

TEST_CASE("the files of both versions are listed") {
  const User user("ann");
  const std::string gone = user.home.write("project/.vault/gone.star");
  grant_trust(review_trust(user.options));
  REQUIRE(std::remove(gone.c_str()) == 0);
  const std::string added = user.home.write("project/.vault/new.star");
  const Engine engine(user.options);
  CHECK(engine.discovered().trust == load::TrustState::edited);
  CHECK(engine.discovered().project_files ==
        std::vector{gone, added, user.home / "project/rules.star"});
}

TEST_CASE("a project's files are vetted before they are linted") {
  const User user("ann");
  const std::string rules = user.home.write("project/rules.star", "load(\"notes\", \"x\")\n(");
  user.home.write("project/notes", "x = 1");
  CHECK(vetted_project_files(user.options) == std::vector{rules});
  user.home.write(".config/vault/own.star", R"(path_rule("notes", decision = "forbidden"))");
  CHECK_THROWS_AS(vetted_project_files(user.options), Error);
}

}  // namespace
}  // namespace vaultc::engine
