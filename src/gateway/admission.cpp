#include "gateway/admission.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

using access::Decision;

constexpr std::size_t report_limit = 100;
constexpr std::size_t remembered_limit = 10'000;
constexpr std::chrono::seconds lookup_lifetime(30);

std::string rule_allowing(const std::string& host, std::uint16_t port = 0) {
  return "network_rule(" + starlark_quote(host) +
         (port == 0 ? "" : format_text(", port = {}", port)) + ")";
}

}  // namespace

template <typename Answer>
void Admission::Shared<Answer>::settle(const Answer& found) {
  answer = found;
  when = std::chrono::steady_clock::now();
  for (const auto& done : std::exchange(waiting, {})) done(found);
}

Route Admission::refuse(const std::string& subject, const access::Ruling& ruling,
                        const std::string& lead, const std::string& remedy) {
  const access::RuleRef rule = ruling.rules.empty() ? nullptr : ruling.rules[0];
  const bool by_default = !rule || contains(config_.hosts.catch_alls, rule);
  std::string reason =
      lead + (ruling.decision == Decision::prompt ? "it needs approval, which was not given"
              : by_default                        ? "no rule allows it"
                                                  : "it is forbidden by " + rule->place());
  if (!by_default && !rule->justification.empty()) reason += ": " + rule->justification;
  if (reported_.size() < report_limit && reported_.insert(subject).second)
    config_.refused({subject, reason, by_default ? remedy : ""});
  return {.is_refused = true, .reason = "refused " + subject + ": " + reason};
}

bool Admission::permits_name(const std::string& name) {
  if (config_.hosts.may_permit(name)) return true;
  refuse(name, config_.hosts.decide({name, 443}), "", rule_allowing(name));
  return false;
}

void Admission::consent(const access::Endpoint& target, const access::Ruling& ruling,
                        std::function<void(const bool&)> done) {
  if (ruling.decision != Decision::prompt) return done(ruling.decision == Decision::allow);
  if (consents_.size() >= remembered_limit && !consents_.contains(target)) return done(false);
  Shared<bool>& shared = consents_[target];
  if (shared.answer) return done(*shared.answer);
  shared.waiting.push_back(std::move(done));
  if (shared.waiting.size() > 1) return;
  loop_.offload(Loop::Lane::questions, [ask = config_.ask, target, ruling, &shared] {
    return [approved = ask(target, ruling), &shared] { shared.settle(approved); };
  });
}

void Admission::look_up(const std::string& host, std::function<void(const Addresses&)> done) {
  if (const auto address = access::Address::parse(host)) return done({*address});
  if (host == "localhost") return done({loopback_v4, loopback_v6});
  if (lookups_.size() >= remembered_limit)
    std::erase_if(lookups_, [](const auto& entry) { return entry.second.waiting.empty(); });
  Shared<Addresses>& shared = lookups_[host];
  if (shared.answer && !shared.answer->empty() &&
      std::chrono::steady_clock::now() - shared.when < lookup_lifetime)
    return done(Addresses(*shared.answer));
  shared.waiting.push_back(std::move(done));
  if (shared.waiting.size() > 1) return;
  loop_.offload(Loop::Lane::lookups, [resolve = config_.resolve, host, &shared] {
    return [found = resolve(host), &shared] { shared.settle(found); };
  });
}

void Admission::check_addresses(const access::Endpoint& target, const Addresses& found,
                                const Routed& done) {
  const Proxy* proxy = config_.upstream.proxy_for(target);
  const auto go_on = [this, proxy, done, target](const Addresses& permitted) {
    if (proxy == nullptr)
      return done({.addresses = permitted, .reason = "cannot reach " + target.text()});
    look_up(proxy->endpoint.host, [=](const Addresses& own) {
      done({.addresses = own,
            .proxy = proxy,
            .reason = "the upstream proxy cannot reach " + target.text()});
    });
  };
  // An address that was judged as written needs no more, unless it leads to the host's loopback.
  const std::optional<access::Address> literal = access::Address::parse(target.host);
  const bool is_listed_localhost =
      target.host == "localhost" &&
      std::ranges::any_of(config_.hosts.entries, [&](const access::HostEntry& entry) {
        return entry.host.name == "localhost" && entry.standing == access::Standing::trusted &&
               entry.matches(target);
      });
  const bool is_unspecified = target.host == "0.0.0.0" || target.host == "::";
  if (found.empty() || is_listed_localhost ||
      (literal && !literal->is_loopback() && !is_unspecified))
    return go_on(found);

  const auto ruling_on = [&](const access::Address& address) {
    return config_.hosts.decide_resolved(address, target.port);
  };
  const access::Address best = *std::ranges::min_element(
      found, {}, [&](const access::Address& address) { return ruling_on(address).decision; });
  const access::Ruling ruling = ruling_on(best);
  Addresses permitted;
  std::ranges::copy_if(found, std::back_inserter(permitted), [&](const access::Address& address) {
    return address == best || ruling_on(address).decision == Decision::allow;
  });
  consent({best.text(), target.port}, ruling, [=, this](bool approved) {
    if (approved) return go_on(permitted);
    done(refuse(target.text(), ruling,
                format_text("it leads to the private address {}, and ", best.text()),
                rule_allowing(best.text(), target.port)));
  });
}

void Admission::route(const access::Endpoint& asked, const Routed& done) {
  // A `localhost` rule covers the addresses that the name stands for.
  const bool has_own_rule =
      std::ranges::any_of(config_.hosts.entries, [&](const access::HostEntry& entry) {
        return entry.host.kind == access::HostPattern::Kind::block && entry.matches(asked);
      });
  const access::Endpoint target{
      access::is_localhost(asked.host) && !has_own_rule ? "localhost" : asked.host, asked.port};
  const access::Ruling ruling = config_.hosts.decide(target);
  consent(target, ruling, [=, this](bool approved) {
    if (!approved)
      return done(refuse(target.text(), ruling, "", rule_allowing(target.host, target.port)));
    look_up(target.host,
            [=, this](const Addresses& found) { check_addresses(target, found, done); });
  });
}

}  // namespace vaultc::gateway
