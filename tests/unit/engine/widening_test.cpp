#include "engine/session/widening.hpp"

#include <doctest/doctest.h>

#include "base/format.hpp"
#include "load/loader.hpp"
#include "policy/conditions.hpp"
#include "support/dice.hpp"

namespace vaultc::engine {
namespace {

std::string random_host_rules(testing::Dice& dice) {
  std::string text;
  for (std::size_t count = dice.below(5); count > 0; --count) {
    const std::string host = dice.pick("*|*.test|a.test|b.test|198.51.100.0/24");
    const std::string decision = dice.decision();
    const std::string more =
        dice.pick(R"(||, port = 80|, port = "1-443"|, port = [443, 65535]|, unless = ["b.test"])");
    text += format_text("network_rule(\"{}\", decision = {}{})\n", host, decision, more);
  }
  return text;
}

access::Endpoint random_endpoint(testing::Dice& dice) {
  const std::string host = dice.pick("a.test|b.test|other.example|198.51.100.7");
  return access::Endpoint::parse(host + ":" + dice.pick("1|79|80|81|443|65535")).value();
}

TEST_CASE("an allowance opens its endpoint unless a rule forbids that, and changes nothing else") {
  testing::Dice dice(17);
  for (unsigned round = 0; round < testing::rounds(500); ++round) {
    const std::string text = random_host_rules(dice);
    const auto loader = load::load_text("rules.star", text);
    const std::vector<access::Endpoint> allowed = {random_endpoint(dice), random_endpoint(dice)};
    const std::vector<Allowance> allowances = {{.subject = allowed[0].text()},
                                               {.subject = allowed[1].text()}};
    const access::Hosts before = hosts_under(loader->policy(), {});
    const access::Hosts after = hosts_under(widened(loader->policy(), allowances, {}), {});

    std::vector<access::Endpoint> tried = allowed;
    while (tried.size() < 30) tried.push_back(random_endpoint(dice));
    for (const access::Endpoint& endpoint : tried) {
      const bool is_forbidden = std::ranges::any_of(before.entries, [&](const auto& entry) {
        return entry.decision == access::Decision::forbidden && entry.matches(endpoint);
      });
      const access::Decision wanted = contains(allowed, endpoint) && !is_forbidden
                                          ? access::Decision::allow
                                          : before.decide(endpoint).decision;
      INFO(text, text_of(allowances), " at ", endpoint.text());
      REQUIRE(after.decide(endpoint).decision == wanted);
      REQUIRE(obstacle_to({.subject = endpoint.text()}, before).empty() == !is_forbidden);
    }
  }
}

}  // namespace
}  // namespace vaultc::engine
