#include <cstddef>
#include <cstdint>

#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "load/programs.hpp"

// The parser, and all that reads what it finds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vaultc;
  static const auto loader = load::load_text(
      "fuzz.star", "load('@std//postures.star', 'cautious')\ncautious()\nnetwork_rule('a.test')");
  static const judge::Judge judge(
      loader->policy(), load::programs(),
      {"/work", "/work", "/home/me",
       [](const auto&, auto, const auto&) { return access::Ruling{}; }, true});
  explain(judge.script(std::string(data, data + size)));
  return 0;
}
