// This runs before each of an agent's commands. Ruling on every variable would cost a tenth as much
// as the decision, so one is ruled on only when its value turns up in a text.

#include "engine/log/redaction.hpp"

#include "base/text.hpp"
#include "lint/secrets.hpp"
#include "load/loader.hpp"
#include "policy/conditions.hpp"

namespace vaultc::engine {
namespace {

struct NamedValue {
  std::string_view name;
  std::string_view value;
};

// Nothing unless it is "NAME=value", with a value that is long enough to be a secret.
std::optional<NamedValue> named_value_in(std::string_view setting) {
  constexpr std::size_t shortest_secret = 4;
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos || setting.size() - equals <= shortest_secret)
    return std::nullopt;
  return NamedValue{.name = setting.substr(0, equals), .value = setting.substr(equals + 1)};
}

}  // namespace

Redactor::Redactor(const policy::Policy& policy, const host::Environment& environment,
                   std::string_view command)
    : policy_(&policy), environment_(&environment) {
  const std::string unquoted = replace_all(replace_all(command, "'", ""), "\"", "");
  for (const std::string_view word : split_words(unquoted)) {
    const std::optional<NamedValue> set = named_value_in(word);
    if (set && is_hidden(set->name)) set_by_command_.emplace_back(set->value);
  }
}

bool Redactor::is_hidden(std::string_view name) const {
  if (!variables_) {
    const policy::Conditions restrictions_only(policy_->conditions.size(), policy::Fit::possible);
    variables_ = variables_under(*policy_, load::base_profile(), restrictions_only);
  }
  return variables_->decide(name).decision != access::Decision::allow;
}

std::string Redactor::redacted(std::string text) const {
  if (environment_ == nullptr) return text;
  std::vector<std::string> secrets = set_by_command_;
  for (const std::string& entry : environment_->entries) {
    const std::optional<NamedValue> variable = named_value_in(entry);
    if (!variable) continue;
    const std::string_view value = variable->value;
    if (!has_text(text, value.substr(0, value.find('\''))) || !is_hidden(variable->name)) continue;
    secrets.emplace_back(value);
    secrets.push_back(replace_all(value, "'", "'\\''"));  // as it reads inside single quotes
  }
  // Longest first, since one may hold another.
  std::ranges::sort(secrets, std::greater{}, &std::string::size);
  for (const std::string& secret : secrets) text = replace_all(text, secret, lint::mask);
  return lint::with_secrets_masked(std::move(text));
}

}  // namespace vaultc::engine
