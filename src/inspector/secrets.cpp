#include "inspector/secrets.hpp"

#include "base/text.hpp"

namespace vaultc::inspector {
namespace {

Secret unreachable_secret() { return {.fault = "the process that reads it has ended"}; }

}  // namespace

Secrets::Secrets(gateway::Loop& loop, Descriptor wire) : wire_(loop, std::move(wire)) { listen(); }

const Secret* Secrets::find(std::uint32_t rule, gateway::Task arrived) {
  if (wire_.is_closed()) known_.emplace(rule, unreachable_secret());
  if (const auto found = known_.find(rule); found != known_.end()) return &found->second;
  if (!waiting_.contains(rule))
    wire_.send(message(gateway::Note::want_secret, {std::to_string(rule)}));
  waiting_[rule].push_back(std::move(arrived));
  return nullptr;
}

void Secrets::listen() {
  while (const std::optional<gateway::Words> words = wire_.receive()) {
    const std::string& said = words->at(2);
    settle(parse_number<std::uint32_t>(words->at(1)).value_or(0),
           gateway::note_of(*words) == gateway::Note::secret ? Secret{.text = said}
                                                             : Secret{.fault = said});
  }
  if (!wire_.is_closed()) return wire_.when_readable([this] { listen(); });
  while (!waiting_.empty()) settle(waiting_.begin()->first, unreachable_secret());
}

void Secrets::settle(std::uint32_t rule, Secret secret) {
  known_.emplace(rule, std::move(secret));
  const auto waiting = waiting_.extract(rule);
  if (waiting.empty()) return;
  for (const gateway::Task& arrived : waiting.mapped()) arrived();
}

}  // namespace vaultc::inspector
