#include "engine/judging/private_addresses.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "gateway/outside.hpp"
#include "host/process.hpp"
#include "plan/host_events.hpp"

namespace vaultc::engine {
namespace {

std::vector<access::Address> listed_addresses(const std::string& name) {
  constexpr std::size_t size_limit = std::size_t{16} << 20;
  const std::string table = ascii_lower(host::real_disk().read_up_to("/etc/hosts", size_limit));
  std::vector<access::Address> addresses;
  for (const std::string_view line : split(table, '\n')) {
    if (!has_text(line, name)) continue;
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (!contains(words, name)) continue;
    if (const auto address = access::Address::parse(words[0])) addresses.push_back(*address);
  }
  return addresses;
}

bool sounds_private(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ||
         is_listed("internal intranet local localdomain lan corp home private arpa",
                   name.substr(dot + 1));
}

}  // namespace

std::optional<AddressRemark> remark_on_addresses(const Engine& engine, const std::string& endpoint,
                                                 const policy::Conditions& conditions,
                                                 Lookup lookup) {
  using access::Decision;
  const std::optional<access::Endpoint> subject = access::Endpoint::parse(endpoint);
  if (!subject || access::Address::parse(subject->host) || access::is_localhost(subject->host))
    return std::nullopt;
  const access::Hosts hosts = hosts_under(engine.policy(), conditions);
  const Decision by_name = hosts.decide(*subject).decision;
  if (by_name == Decision::forbidden) return std::nullopt;

  std::vector<access::Address> addresses = listed_addresses(subject->host);
  if (addresses.empty() && lookup == Lookup::name_server && by_name == Decision::allow)
    addresses = gateway::this_machine({}, host::find_program("getent", host::system_path))
                    .resolve(subject->host);
  if (addresses.empty()) {
    if (!sounds_private(subject->host)) return std::nullopt;
    return AddressRemark{.text =
                             "if this name leads to a private address, that will need a rule "
                             "of its own; --resolve looks it up"};
  }

  const auto ruling_on = [&](const access::Address& address) {
    return hosts.decide_resolved(address, subject->port, subject->host);
  };
  const access::Address best = std::ranges::min(
      addresses, {}, [&](const access::Address& address) { return ruling_on(address).decision; });
  const access::Ruling ruling = ruling_on(best);
  if (ruling.decision == Decision::allow) return std::nullopt;
  const std::string lead = format_text("it leads to the {}address {}",
                                       best.is_internal() ? "private " : "", best.text());
  if (!ruling.rules.empty() && ruling.rules[0]->decision == ruling.decision)
    return AddressRemark{
        .text = format_text("{}, which is restricted by {}", lead, ruling.rules[0]->place()),
        .address = best.text()};
  return AddressRemark{
      .text = lead + ", which will need a rule of its own",
      .address = best.text(),
      .remedy = remedy_of(plan::HostRefused{.subject = *subject, .address = best.text()})};
}

}  // namespace vaultc::engine
