#include "supervisor/closed_network.hpp"

#include <unistd.h>

#include "base/text.hpp"
#include "gateway/dns.hpp"
#include "host/disk.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::uint16_t name_server_port = 53;

std::set<access::Address> configured_name_servers() {
  constexpr std::size_t size_limit = 1 << 16;
  const std::string settings = host::real_disk().read_up_to("/etc/resolv.conf", size_limit);
  std::set<access::Address> servers;
  for (const std::string_view line : split(settings, '\n')) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() < 2 || words[0] != "nameserver") continue;
    if (const auto address = access::Address::parse(words[1].substr(0, words[1].find('%'))))
      servers.insert(*address);
  }
  return servers;
}

bool is_this_machine(const std::string& name) {
  std::array<char, 256> own{};
  gethostname(own.data(), own.size() - 1);
  return access::is_localhost(name) || (name + ".").starts_with(ascii_lower(own.data()) + ".");
}

}  // namespace

// Programs also connect to port 53 of a well-known address just to learn their own.
bool ClosedNetwork::is_name_server(const exec::Call& call) {
  if (call.port != name_server_port) return false;
  if (!name_servers_) name_servers_ = configured_name_servers();
  return call.address.is_loopback() || name_servers_->contains(call.address);
}

std::optional<plan::Event> ClosedNetwork::answer_connection(const exec::Call& call,
                                                            exec::Listener& listener) {
  const bool is_lookup = is_name_server(call);
  if (is_lookup && listener.kind_of_socket(call) == exec::SocketKind::datagram) {
    if (!stand_ins_) stand_ins_ = listener.make_stand_ins();
    if (stand_ins_ && stand_ins_->replace_socket(call)) {
      listener.conclude(call, 0);
      return std::nullopt;
    }
  }
  // Connecting a datagram socket sends nothing.
  const bool leads_out = !is_lookup && !call.address.destination().is_loopback() &&
                         listener.kind_of_socket(call) == exec::SocketKind::stream;
  listener.let_through(call);
  if (!leads_out) return std::nullopt;
  return refusal_if_new({.host = call.address.text(), .port = call.port});
}

bool ClosedNetwork::is_worth_reporting(const std::string& name) const {
  // A resolver tries a name again with each of its search domains.
  for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    if (reported_.contains({.host = name.substr(0, dot)})) return false;
  }
  return !is_this_machine(name) && !name.ends_with(".in-addr.arpa") && !name.ends_with(".ip6.arpa");
}

std::vector<plan::Event> ClosedNetwork::take_events() {
  std::vector<plan::Event> events;
  if (!stand_ins_) return events;
  for (const std::string& message : stand_ins_->take_messages()) {
    const std::optional<gateway::dns::Query> query = gateway::dns::parse_query(message);
    if (!query || !query->name) continue;
    const std::string name = gateway::dns::host_of_service(*query->name).value_or(*query->name);
    if (!is_worth_reporting(name)) continue;
    if (std::optional<plan::Event> event = refusal_if_new({.host = name}))
      events.push_back(std::move(*event));
  }
  return events;
}

std::optional<plan::Event> ClosedNetwork::refusal_if_new(const access::Endpoint& subject) {
  using Cause = plan::HostRefused::Cause;
  if (reported_.size() > plan::host_report_limit || !reported_.insert(subject).second)
    return std::nullopt;
  if (reported_.size() > plan::host_report_limit)
    return plan::HostRefused{.cause = Cause::too_many_to_report};
  const access::Ruling ruling =
      subject.port == 0 ? hosts_.decide_name(subject.host) : hosts_.decide(subject);
  // The machine could give this command no gateway, which it has been told.
  if (ruling.decision != access::Decision::forbidden) return std::nullopt;
  if (ruling.rules.empty()) return plan::HostRefused{.subject = subject};
  const access::RuleInfo& rule = *ruling.rules[0];
  return plan::HostRefused{
      .cause = Cause::forbidden,
      .subject = subject,
      .rule = {
          .place = rule.place(), .summary = rule.summary, .justification = rule.justification}};
}

}  // namespace vaultc::supervisor
