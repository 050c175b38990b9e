#include "gateway/admission.hpp"

#include "base/format.hpp"

namespace vaultc::gateway {
namespace {

Route refuse(Client& client, const plan::HostRefused& refused) {
  client.report(refused);
  return {.is_refused = true,
          .reason = format_text("refused {}: {}", subject_of(refused), reason_of(refused))};
}

// A `localhost` rule covers the addresses that the name stands for.
access::Endpoint as_judged(const access::Hosts& hosts, const access::Endpoint& asked) {
  if (!access::is_localhost(asked.host)) return asked;
  const bool has_own_rule = std::ranges::any_of(hosts.entries, [&](const access::HostEntry& entry) {
    return entry.host.kind == access::HostPattern::Kind::block && entry.matches(asked);
  });
  return has_own_rule ? asked : access::Endpoint{.host = "localhost", .port = asked.port};
}

}  // namespace

void Admission::route(const ClientRef& client, const access::Endpoint& asked, const Routed& done) {
  const access::Endpoint target = as_judged(client->hosts(), asked);
  const access::Ruling ruling = client->hosts().decide(target);
  client->consent(target, "", ruling, [=, this](bool approved) {
    if (!approved) return done(refuse(*client, client->refusal(target, ruling)));
    lookups_.find(target.host, [=, this](const Addresses& found) {
      check_addresses(client, target, found, done);
    });
  });
}

void Admission::check_addresses(const ClientRef& client, const access::Endpoint& target,
                                const Addresses& found, const Routed& done) {
  // An address that was judged as written needs no more, unless it leads to the host's loopback.
  const std::optional<access::Address> literal = access::Address::parse(target.host);
  const bool is_unspecified = target.host == "0.0.0.0" || target.host == "::";
  if (found.empty() || (literal && !literal->is_loopback() && !is_unspecified))
    return lead_to(target, found, done);

  const auto ruling_on = [&](const access::Address& address) {
    return client->hosts().decide_resolved(address, target.port, target.host);
  };
  const access::Address best = *std::ranges::min_element(
      found, {}, [&](const access::Address& address) { return ruling_on(address).decision; });
  const access::Ruling ruling = ruling_on(best);
  Addresses permitted;
  std::ranges::copy_if(found, std::back_inserter(permitted), [&](const access::Address& address) {
    return address == best || ruling_on(address).decision == access::Decision::allow;
  });
  const access::Endpoint subject{.host = best.text(), .port = target.port};
  client->consent(subject, literal ? "" : target.host, ruling, [=, this](bool approved) {
    if (approved) return lead_to(target, permitted, done);
    plan::HostRefused refused = client->refusal(target, ruling);
    refused.address = subject.host;
    done(refuse(*client, refused));
  });
}

void Admission::lead_to(const access::Endpoint& target, const Addresses& permitted,
                        const Routed& done) {
  const Proxy* proxy = outside_.upstream.proxy_for(target);
  if (proxy == nullptr)
    return done({.addresses = permitted, .reason = "cannot reach " + target.text()});
  lookups_.find(proxy->endpoint.host, [=](const Addresses& own) {
    done({.addresses = own,
          .proxy = proxy,
          .reason = "the upstream proxy cannot reach " + target.text()});
  });
}

}  // namespace vaultc::gateway
