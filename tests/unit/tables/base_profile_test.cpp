#include <doctest/doctest.h>

#include "load/loader.hpp"

using namespace vaultc;

namespace {

template <typename Rule>
void require_same_rules(const std::vector<Rule>& made, const std::vector<Rule>& evaluated,
                        const policy::Policy& policy) {
  REQUIRE(made.size() == evaluated.size());
  for (std::size_t at = 0; at < made.size(); ++at) {
    Rule unsummarised = made[at];
    unsummarised.made_summary = {};
    const Rule& expected = evaluated[at];
    REQUIRE(made[at].made_summary == summary(expected, policy));
    REQUIRE(summary(unsummarised, policy) == summary(expected, policy));
    REQUIRE(made[at].id == expected.id);
    REQUIRE(made[at].standing == expected.standing);
    REQUIRE(made[at].justification == expected.justification);
    REQUIRE(made[at].call.file_and_line() == expected.call.file_and_line());
    REQUIRE(made[at].statement.text() == expected.statement.text());
  }
}

}  // namespace

TEST_CASE("the base profile's tables hold what its source gives") {
  load::Loader loader;
  loader.add_embedded("private/base.star", policy::Standing::base);
  const policy::Policy& evaluated = loader.policy();
  REQUIRE(load::base_profile().rule_count == evaluated.rule_count);
  require_same_rules(load::base_profile().paths, evaluated.paths, evaluated);
  require_same_rules(load::base_profile().variables, evaluated.variables, evaluated);
}
