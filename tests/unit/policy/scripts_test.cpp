#include <doctest/doctest.h>

#include "base/text.hpp"
#include "compile/file_table.hpp"
#include "host/files.hpp"
#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "load/programs.hpp"

using namespace vaultc;

namespace {

struct Bench {
  std::unique_ptr<load::Loader> loader =
      load::load_policy(std::vector<std::string>{"tests/scripts/rules.star"});
  compile::Site site{.workspace = "/work", .home = "/home/me", .working_folder = "/work"};
  access::Files files = compile::file_table(loader->policy(), load::base_profile(), site, {}).files;
  judge::Judge judge{
      loader->policy(),
      load::programs(),
      {site.workspace, site.workspace, site.home,
       [this](const std::string& path, access::Access access, const policy::Conditions&) {
         return compile::judge_path(files, site, path, access);
       }}};
};

}  // namespace

TEST_CASE_FIXTURE(Bench, "scripts are decided as tests/scripts/cases.txt says") {
  const std::string cases = host::read_file("tests/scripts/cases.txt");
  for (const std::string_view line : split(cases, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view wanted = line.substr(0, line.find(' '));
    const judge::Verdict verdict =
        judge.script(replace_all(trim(line.substr(wanted.size())), "⏎", "\n"));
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
