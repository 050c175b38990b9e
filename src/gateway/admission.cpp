#include "gateway/admission.hpp"

#include "access/requests.hpp"
#include "base/format.hpp"

namespace vaultc::gateway {
namespace {

Route refuse(Client& client, const plan::HostRefused& refused) {
  client.report(refused);
  return {.failure = Failure::not_allowed,
          .reason = format_text("refused {}: {}", subject_of(refused), reason_of(refused))};
}

}  // namespace

Route blame_proxy(Client& client, const access::Endpoint& target, const std::string& detail) {
  Route route = refuse(
      client,
      {.cause = plan::HostRefused::Cause::unusable_proxy, .subject = target, .detail = detail});
  route.failure = Failure::general;
  return route;
}

void Admission::route(const ClientRef& client, const access::Endpoint& asked, const Proxy* proxy,
                      Routed done) {
  const Attempt attempt{.client = client,
                        .target = as_judged(client->hosts(), asked),
                        .proxy = proxy,
                        .done = std::move(done)};
  const access::Ruling ruling = client->hosts().decide(attempt.target);
  client->consent(attempt.target, "", ruling, [this, attempt, ruling](bool approved) {
    Client& asker = *attempt.client;
    if (!approved) return attempt.done(refuse(asker, asker.refusal(attempt.target, ruling)));
    if (attempt.proxy != nullptr && !attempt.proxy->fault.empty())
      return attempt.done(blame_proxy(asker, attempt.target, attempt.proxy->fault));
    lookups_.find(attempt.target.host, std::bind_front(&Admission::check_addresses, this, attempt));
  });
}

void Admission::check_addresses(const Attempt& attempt, const Addresses& found) {
  const access::Endpoint& target = attempt.target;
  // An address that was judged as written needs no more, unless it leads to the host's loopback.
  const std::optional<access::Address> literal = access::Address::parse(target.host);
  if (found.empty() || (literal && !literal->destination().is_loopback()))
    return lead_to(attempt, found);

  const auto ruling_on = [&](const access::Address& address) {
    return attempt.client->hosts().decide_resolved(address, target.port, target.host);
  };
  const auto decision_on = [&](const access::Address& address) {
    return ruling_on(address).decision;
  };
  const bool proxy_chooses = attempt.proxy != nullptr && attempt.proxy->resolves_names();
  const access::Address deciding = proxy_chooses ? std::ranges::max(found, {}, decision_on)
                                                 : std::ranges::min(found, {}, decision_on);
  Addresses permitted;
  std::ranges::copy_if(found, std::back_inserter(permitted), [&](const access::Address& address) {
    return address == deciding || decision_on(address) == access::Decision::allow;
  });

  const access::Ruling ruling = ruling_on(deciding);
  const access::Endpoint subject{.host = deciding.text(), .port = target.port};
  attempt.client->consent(subject, literal ? "" : target.host, ruling, [=, this](bool approved) {
    if (approved) return lead_to(attempt, permitted);
    plan::HostRefused refused = attempt.client->refusal(attempt.target, ruling);
    refused.address = subject.host;
    attempt.done(refuse(*attempt.client, refused));
  });
}

void Admission::lead_to(const Attempt& attempt, const Addresses& permitted) {
  attempt.client->report_reached(attempt.target);
  Route route{.target = attempt.target, .reason = "cannot reach " + attempt.target.text()};
  if (attempt.proxy == nullptr) {
    route.addresses = permitted;
    return attempt.done(route);
  }
  if (!attempt.proxy->resolves_names()) {
    if (permitted.empty()) return attempt.done(route);
    const auto v4 = std::ranges::find_if(permitted, &access::Address::is_v4);  // all SOCKS takes it
    route.target.host = (v4 == permitted.end() ? permitted.front() : *v4).text();
  }
  route.proxy = attempt.proxy;
  lookups_.find(route.proxy->endpoint.host, [attempt, route](const Addresses& own) mutable {
    route.addresses = own;
    attempt.done(route);
  });
}

}  // namespace vaultc::gateway
