#include <cstddef>
#include <cstdint>

#include "judge/judge.hpp"
#include "load/loader.hpp"

// The parser, and all that reads what it finds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vaultc;
  static const auto loader = load::load_text(
      "fuzz.star", "load('@std//postures.star', 'cautious')\ncautious()\nnetwork_rule('a.test')");
  static const judge::Judge judge(loader->policy(), {.workspace = "/work",
                                                     .working_folder = "/work",
                                                     .home = "/home/me",
                                                     .tmpdir = "/var/tmp/me",
                                                     .unconfined = true,
                                                     .disk = &host::empty_disk()});
  judge::Assessment assessment = judge.assess_script(std::string(data, data + size));
  const std::vector<judge::PathAnswer> refusals(assessment.paths.questions.size());
  explain(conclude(std::move(assessment), refusals));
  return 0;
}
