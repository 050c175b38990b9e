#include <cstddef>
#include <cstdint>

#include "base/text.hpp"
#include "judge/judge.hpp"
#include "judge/starts.hpp"
#include "load/loader.hpp"

// The parser, and all that reads what it finds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vaultc;
  static const auto loader = load::load_text(
      "fuzz.star", "load('@std//postures.star', 'cautious')\ncautious()\nnetwork_rule('a.test')");
  static const auto lenient_loader = load::load_text(
      "fuzz.star",
      "load('@std//postures.star', 'permissive')\nload('@std//git.star', 'git_protect')\n"
      "permissive()\ngit_protect(['main'])\nnetwork_rule('a.test', when = ['curl'])\nenv_rule('T', "
      "when = ['gh'])");
  static const judge::Judge judge(loader->policy(), {.workspace = "/work",
                                                     .working_folder = "/work",
                                                     .home = "/home/me",
                                                     .tmpdir = "/var/tmp/me",
                                                     .unconfined = true,
                                                     .disk = &host::empty_disk()});
  judge::Assessment assessment = judge.assess_script(std::string(data, data + size));
  const std::vector<judge::PathAnswer> refusals(assessment.paths.questions.size());
  explain(conclude(std::move(assessment), refusals));

  // As `run` would, with the input's words as a program that then starts.
  const policy::Policy& lenient = lenient_loader->policy();
  static const judge::Judge supervised(lenient, {.workspace = "/work",
                                                 .working_folder = "/work",
                                                 .home = "/home/me",
                                                 .reads_checkouts = true,
                                                 .disk = &host::empty_disk()});
  const std::string text(data, data + size);
  judge::StartTerms terms =
      supervised.assess_script(text, {.judges_starts = true, .follows_hosts = true}).so_far.terms;
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) return 0;
  const judge::StartedFile file{.names = {std::string(words[0])},
                                .arguments = {words.begin(), words.end()}};
  judge::StartJudge(lenient, "/home/me", std::move(terms))
      .judge({.files = {file}, .folder = "/work"});
  return 0;
}
