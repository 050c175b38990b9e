#include <doctest/doctest.h>

#include "base/text.hpp"
#include "compile/file_table.hpp"
#include "host/files.hpp"
#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "support/scratch_folder.hpp"

using namespace vaultc;

namespace {

struct Bench {
  std::unique_ptr<load::Loader> loader =
      load::load_text("tests/scripts/rules.star", host::read_file("tests/scripts/rules.star"));
  compile::ProjectContext context{
      .workspace = "/work", .home = "/home/me", .working_folder = "/work"};
  access::Files files =
      compile::file_table(loader->policy(), load::base_profile(), context, {}).files;
  judge::Judge judge{loader->policy(),
                     {.workspace = context.workspace,
                      .working_folder = context.workspace,
                      .home = context.home,
                      .disk = &host::empty_disk()}};

  judge::Verdict verdict_on(std::string_view script) const {
    judge::Assessment assessment = judge.assess_script(script);
    std::vector<judge::PathAnswer> answers;
    answers.reserve(assessment.paths.questions.size());
    for (const judge::PathQuestion& question : assessment.paths.questions)
      answers.push_back(
          {.ruling = compile::judge_path(files, context, question.path, question.access)});
    return conclude(std::move(assessment), answers);
  }
};

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int at = 0; at < count; ++at) all += replace_all(text, "#", std::to_string(at));
  return all;
}

}  // namespace

TEST_CASE_FIXTURE(Bench, "scripts are decided as tests/scripts/cases.txt says") {
  const std::string cases = host::read_file("tests/scripts/cases.txt");
  for (const std::string_view line : split(cases, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view wanted = line.substr(0, line.find(' '));
    const judge::Verdict verdict =
        verdict_on(replace_all(trim(line.substr(wanted.size())), "⏎", "\n"));
    CHECK_MESSAGE(name_of(verdict.decision) == wanted, line, "\n", explain(verdict));
  }
}

TEST_CASE_FIXTURE(Bench, "`when` grants need every command, and restrictions any") {
  const auto fit = [&](const char* script) { return judge.script(script).conditions.at(0); };
  CHECK(fit("cd sub && timeout 9 npm ci") == policy::Fit::all);
  CHECK(fit("npm ci && ls") == policy::Fit::mixed);
  CHECK(fit("PATH=.; npm ci") == policy::Fit::mixed);
  CHECK(fit("sudo npm ci") == policy::Fit::possible);
  CHECK(fit("$X") == policy::Fit::possible);
  CHECK(fit("ls") == policy::Fit::none);
}

TEST_CASE_FIXTURE(Bench, "each nested `find -exec` is judged once") {
  std::string script = "find . ";
  for (int count = 0; count < 12; ++count) script += "-exec find ";
  CHECK(judge.script(script).commands.size() == 13);
}

TEST_CASE_FIXTURE(Bench, "what nests too deeply is not allowed") {
  for (const std::string_view opening :
       split("(|$(|{ |if ls; then |eval |env |npx -a |watch -a |\"$(|${x:-|$((|f() ", '|')) {
    std::string script;
    for (int count = 0; count < 3000; ++count) script += opening;
    CHECK(judge.script(script + "ls").decision == policy::Decision::prompt);
  }
}

TEST_CASE_FIXTURE(Bench, "a path that the caller does not rule on is not allowed") {
  CHECK(verdict_on("echo > out").decision == policy::Decision::allow);
  CHECK(conclude(judge.assess_script("echo > out"), {}).decision == policy::Decision::prompt);
}

TEST_CASE_FIXTURE(Bench, "more moves bring no more paths to rule on") {
  const auto questions = [&](std::string_view line, int count) {
    return judge.assess_script(repeated(line, count)).paths.questions.size();
  };
  for (const char* line : {"cd a; echo >f; ", "pushd a/b && echo >f; ", "echo >f >g; "})
    CHECK(questions(line, 2000) == questions(line, 200));
}

TEST_CASE_FIXTURE(Bench, "past the limits on folders and paths, a redirection asks") {
  const auto decide = [&](const std::string& script) { return verdict_on(script).decision; };
  CHECK(decide(repeated("cd a && ", 60) + "echo >f") == policy::Decision::allow);
  CHECK(decide(repeated("cd a && ", 70) + "echo >f") == policy::Decision::prompt);
  CHECK(decide(repeated("cd a && ", 70) + "echo >/work/.env") == policy::Decision::forbidden);
  CHECK(decide(repeated("(cd d#); ", 10'001) + "cd e && echo >f") == policy::Decision::prompt);
  CHECK(verdict_on("echo >" + repeated("a/", 200) + ".env").possibly_forbidden);

  const std::string long_folder = "cd " + std::string(4000, 'a') + " && ";
  const judge::Assessment many = judge.assess_script(long_folder + "echo" + repeated(" >f#", 3000));
  CHECK(many.paths.questions.size() < 3000);
  CHECK(many.paths.uses.back().kind == judge::PathUse::Kind::past_limit);
}

TEST_CASE_FIXTURE(Bench, "a subcommand is a path to rule on only if there is such a file") {
  const testing::ScratchFolder folder;
  const judge::Judge unconfined(loader->policy(),
                                {.working_folder = folder.path(), .unconfined = true});
  const auto questions = [&](const char* script) {
    return unconfined.assess_script(script).paths.questions.size();
  };
  CHECK(questions("git status") == 0);
  CHECK(questions("git add status") == 1);
  CHECK(questions("cat status") == 1);
  folder.write("status");
  CHECK(questions("git status") == 1);
}
