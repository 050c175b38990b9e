#include "engine/redaction.hpp"

#include "base/text.hpp"
#include "lint/secrets.hpp"
#include "load/loader.hpp"
#include "policy/conditions.hpp"

namespace vaultc::engine {

Redactor::Redactor(const policy::Policy& policy, const host::Environment& environment,
                   std::string_view command) {
  constexpr std::size_t shortest_secret = 4;
  const policy::Conditions restrictions_only(policy.conditions.size(), policy::Fit::possible);
  const access::Variables variables =
      variables_under(policy, load::base_profile(), restrictions_only);
  std::vector<std::string> settings = environment.entries;
  const std::string unquoted = replace_all(replace_all(command, "'", ""), "\"", "");
  for (const std::string_view word : split_words(unquoted)) settings.emplace_back(word);
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) continue;
    const std::string value = setting.substr(equals + 1);
    if (value.size() < shortest_secret) continue;
    if (variables.decide(setting.substr(0, equals)).decision == access::Decision::allow) continue;
    secrets_.push_back(value);
    secrets_.push_back(replace_all(value, "'", "'\\''"));  // as it reads inside single quotes
  }
  std::ranges::sort(secrets_, std::greater{}, &std::string::size);
}

std::string Redactor::redacted(std::string text) const {
  for (const std::string& secret : secrets_) text = replace_all(text, secret, lint::mask);
  return lint::with_secrets_masked(std::move(text));
}

}  // namespace vaultc::engine
