#include "gateway/clients.hpp"

#include "base/text.hpp"
#include "gateway/dns.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::size_t consent_limit = 10'000;
// The command chooses a service's name, so each is a few bytes sent to the host's name servers.
constexpr std::size_t service_limit = 256;

}  // namespace

void Client::consent(const access::Endpoint& subject, const std::string& name,
                     const access::Ruling& ruling, Consented done) {
  if (ruling.decision != access::Decision::prompt)
    return done(ruling.decision == access::Decision::allow);
  plan::HostQuestion question{.subject = subject, .name = name};
  if (!ruling.rules.empty()) question.rule = cite(*ruling.rules[0]);
  consent(std::move(question), std::move(done));
}

void Client::consent(plan::HostQuestion question, Consented done) {
  const Subject subject(question.subject, question.request);
  const bool may_ask = !is_silent_ && consents_.size() < consent_limit;
  if (!may_ask && !consents_.contains(subject)) return done(false);
  Consent& known = consents_[subject];
  if (known.answer) return done(*known.answer);
  known.waiting.push_back(std::move(done));
  if (known.waiting.size() > 1) return;

  question.id = ++last_question_;
  open_questions_.emplace(question.id, subject);
  events_.add({.client = id_, .what = std::move(question)});
}

void Client::answer(QuestionId question, bool approved) {
  const auto open = open_questions_.extract(question);
  if (open.empty()) return;
  Consent& known = consents_.at(open.mapped());
  known.answer = approved;
  for (const Consented& done : std::exchange(known.waiting, {})) done(approved);
}

plan::HostRefused Client::refusal(const access::Endpoint& subject,
                                  const access::Ruling& ruling) const {
  using Cause = plan::HostRefused::Cause;
  plan::HostRefused refused{.cause = Cause::no_rule, .subject = subject};
  if (!ruling.rules.empty() && !contains(hosts_.catch_alls, ruling.rules[0])) {
    refused.cause = Cause::forbidden;
    refused.rule = cite(*ruling.rules[0]);
  }
  if (ruling.decision == access::Decision::prompt) refused.cause = Cause::not_approved;
  return refused;
}

void Client::report(const plan::HostRefused& refused) {
  if (is_silent_ || reported_.size() > plan::host_report_limit) return;
  if (!reported_.emplace(refused.subject, refused.cause).second) return;
  const plan::HostRefused last{.cause = plan::HostRefused::Cause::too_many_to_report};
  events_.add({.client = id_, .what = reported_.size() > plan::host_report_limit ? last : refused});
}

void Client::report(const plan::RequestRefused& refused) {
  if (is_silent_ || refused_requests_.size() >= plan::host_report_limit) return;
  if (refused_requests_.insert(subject_of(refused) + reason_of(refused)).second)
    events_.add({.client = id_, .what = refused});
}

void Client::report(const plan::CredentialUsed& used) {
  if (is_silent_ || used_credentials_.size() >= plan::host_report_limit) return;
  if (used_credentials_.emplace(used.host, used.rule.summary).second)
    events_.add({.client = id_, .what = used});
}

void Client::report_name(const std::string& name) {
  report(refusal({.host = name}, hosts_.decide_name(name)));
}

void Client::report_reached(const access::Endpoint& subject) {
  if (!is_silent_ && reached_.size() < plan::host_report_limit && reached_.insert(subject).second)
    events_.add({.client = id_, .what = plan::HostReached{.subject = subject}});
}

bool Client::is_allowed_or_approved(const std::string& name) const {
  if (hosts_.decide_name(name).decision == access::Decision::allow) return true;
  for (auto known = consents_.lower_bound({{.host = name}, ""});
       known != consents_.end() && known->first.first.host == name; ++known) {
    if (known->second.answer.value_or(false)) return true;
  }
  return false;
}

// By a rule, and not for want of one.
bool Client::is_restricted(const std::string& name) const {
  return !refusal({.host = name}, hosts_.decide_name(name)).rule.place.empty();
}

bool Client::may_fetch_records(const std::string& name) {
  const std::optional<std::string> host = dns::host_of_service(name);
  if (!host) return is_allowed_or_approved(name);
  // Either name will do, unless a rule restricts the other.
  if (is_allowed_or_approved(name)) return is_allowed_or_approved(*host) || !is_restricted(*host);
  if (!is_allowed_or_approved(*host) || is_restricted(name)) return false;
  if (services_.size() < service_limit) services_.insert(name);
  return services_.contains(name);
}

void Client::fall_silent() {
  while (!open_questions_.empty()) answer(open_questions_.begin()->first, false);
  is_silent_ = true;
}

void Clients::add(ClientId id, access::Hosts hosts, InspectorDoor inspector) {
  clients_[id] =
      std::make_shared<Client>(id, std::move(hosts), std::move(inspector), events_, last_question_);
}

ClientRef Clients::remove(ClientId id) {
  const auto removed = clients_.extract(id);
  if (removed.empty()) return nullptr;
  removed.mapped()->fall_silent();
  return removed.mapped();
}

ClientRef Clients::with_mark(std::uint32_t mark) const {
  const ClientId id = are_marked_ ? mark & client_mark_mask : 0;
  if (are_marked_ && id == 0) return nullptr;
  const auto found = clients_.find(id);
  return found == clients_.end() ? nullptr : found->second;
}

ClientRef Clients::behind(int accepted_socket) const {
  return with_mark(are_marked_ ? mark_of(accepted_socket) : 0);
}

}  // namespace vaultc::gateway
