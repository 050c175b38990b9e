#include "supervisor/session/talk.hpp"

#include "base/json.hpp"

namespace vaultc::supervisor {
namespace {

using exec::encode_fields;

// A rule travels as people are told of it.
Json fields_of(const access::RuleRef& rule) {
  return {{"file", rule->file},
          {"line", rule->line},
          {"summary", rule->summary},
          {"justification", rule->justification},
          {"decision", rule->decision}};
}

access::RuleRef rule_from(const Json& fields) {
  return std::make_shared<access::RuleInfo>(
      access::RuleInfo{.file = fields.at("file"),
                       .line = fields.at("line"),
                       .summary = fields.at("summary"),
                       .justification = fields.at("justification"),
                       .decision = fields.at("decision")});
}

Json fields_of(const access::HostPattern& pattern) {
  return {
      {"kind", pattern.kind},
      {"text", pattern.kind == access::HostPattern::Kind::block ? pattern.text() : pattern.name}};
}

access::HostPattern pattern_from(const Json& fields) {
  const std::string text = fields.at("text");
  if (fields.at("kind") == access::HostPattern::Kind::block)
    return access::HostPattern::parse(text).value();
  return {.kind = fields.at("kind"), .name = text};
}

template <typename Item>
Json array_of(const std::vector<Item>& items);

Json fields_of(const access::PortRange& range) {
  return {{"first", range.first}, {"last", range.last}};
}

Json fields_of(const access::HostEntry& entry) {
  return {{"host", fields_of(entry.host)},    {"ports", array_of(entry.ports.ranges)},
          {"unless", array_of(entry.unless)}, {"decision", entry.decision},
          {"standing", entry.standing},       {"rule", fields_of(entry.rule)}};
}

Json fields_of(const exec::RunningProcess& process) {
  return {{"id", process.id}, {"command", process.command}};
}

template <typename Item>
Json array_of(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(fields_of(item));
  return array;
}

access::HostEntry entry_from(const Json& fields) {
  access::HostEntry entry{.host = pattern_from(fields.at("host")),
                          .decision = fields.at("decision"),
                          .standing = fields.at("standing"),
                          .rule = rule_from(fields.at("rule"))};
  for (const Json& range : fields.at("ports"))
    entry.ports.ranges.push_back({.first = range.at("first"), .last = range.at("last")});
  for (const Json& exception : fields.at("unless")) entry.unless.push_back(pattern_from(exception));
  return entry;
}

Json fields_of(const access::Hosts& hosts) {
  Json fallback = Json::array();
  for (const access::Fallback::OfVersion& version : hosts.fallback.versions)
    fallback.push_back({{"trusted", version.trusted}, {"joined", version.joined}});
  return {{"entries", array_of(hosts.entries)},
          {"fallback", fallback},
          {"catch_alls", array_of(hosts.catch_alls)},
          {"inspection", gateway::pack_inspection_rules(hosts)}};
}

access::Hosts hosts_from(const Json& fields) {
  access::Hosts hosts;
  for (const Json& entry : fields.at("entries")) hosts.entries.push_back(entry_from(entry));
  for (const Json& rule : fields.at("catch_alls")) hosts.catch_alls.push_back(rule_from(rule));
  for (std::size_t at = 0; at < access::version_count; ++at) {
    const Json& version = fields.at("fallback").at(at);
    hosts.fallback.versions[at] = {.trusted = version.at("trusted"),
                                   .joined = version.at("joined")};
  }
  gateway::unpack_inspection_rules(fields.at("inspection").get<std::string>(), hosts);
  return hosts;
}

Json fields_of(const plan::CitedRule& rule) {
  return {{"place", rule.place}, {"summary", rule.summary}, {"justification", rule.justification}};
}

SessionName session_from(const Json& fields) {
  return {.name = fields.at("name"), .workspace = fields.at("workspace")};
}

}  // namespace

void send_set_up(const exec::Channel& channel, const SetUp& set_up) {
  channel.send(Talk::set_up, encode_fields({{"name", set_up.session.name},
                                            {"workspace", set_up.session.workspace},
                                            {"home", set_up.home},
                                            {"mounts", set_up.abilities.mounts},
                                            {"fresh_proc", set_up.abilities.fresh_proc},
                                            {"nftables", set_up.abilities.nftables},
                                            {"idle_seconds", set_up.idle_seconds}}));
}

SetUp set_up_in(const exec::Message& message) {
  const Json fields = message.fields();
  return {.session = session_from(fields),
          .home = fields.at("home"),
          .abilities = {.mounts = fields.at("mounts"),
                        .fresh_proc = fields.at("fresh_proc"),
                        .nftables = fields.at("nftables")},
          .idle_seconds = fields.at("idle_seconds")};
}

void send_welcome(const exec::Channel& channel, const SessionName& session, const Welcome& welcome,
                  const exec::Entrance& entrance) {
  const int first_process = entrance.first_process.get();
  channel.send(Talk::welcome,
               encode_fields({{"version", talk_version},
                              {"name", session.name},
                              {"workspace", session.workspace},
                              {"client", welcome.client},
                              {"is_first", welcome.is_first},
                              {"layer_store", welcome.layer_store},
                              {"sharing", entrance.sharing},
                              {"fresh_proc", entrance.fresh_proc},
                              {"nftables", entrance.nftables},
                              {"temporary_folder", entrance.temporary_folder}}),
               std::span(&first_process, entrance.first_process ? 1 : 0));
}

Welcome welcome_in(const exec::Message& message) {
  const Json fields = message.fields();
  return {.client = fields.at("client"),
          .is_first = fields.at("is_first"),
          .layer_store = fields.at("layer_store")};
}

exec::Entrance entrance_in(exec::Message& welcome) {
  const Json fields = welcome.fields();
  return {.sharing = fields.at("sharing"),
          .fresh_proc = fields.at("fresh_proc"),
          .nftables = fields.at("nftables"),
          .temporary_folder = fields.at("temporary_folder"),
          .first_process = welcome.take_descriptor(0)};
}

bool send_entry(const exec::Channel& channel, const Entry& entry) {
  std::vector<int> descriptors;
  if (entry.identity) descriptors.push_back(entry.identity.get());
  const std::size_t inspector_place = descriptors.size();
  if (entry.inspector) descriptors.push_back(entry.inspector->get());
  Json scopes = Json::array();
  for (const access::Hosts& scope : entry.host_scopes) scopes.push_back(fields_of(scope));
  const std::string fields =
      encode_fields({{"command", entry.command},
                     {"hosts", fields_of(entry.hosts)},
                     {"host_scopes", std::move(scopes)},
                     {"ports", entry.ports},
                     {"getent", entry.getent.value_or("")},
                     {"has_identity", static_cast<bool>(entry.identity)},
                     {"inspector", entry.inspector ? Json(inspector_place) : Json()},
                     {"own_network", pack(entry.own_network, descriptors)}});
  return channel.send(Talk::enter, fields, descriptors);
}

Entry entry_in(exec::Message& message) {
  const Json fields = message.fields();
  Entry entry{.command = fields.at("command"),
              .hosts = hosts_from(fields.at("hosts")),
              .ports = fields.at("ports"),
              .own_network = exec::unpack_network_access(fields.at("own_network"), message)};
  if (const std::string getent = fields.at("getent"); !getent.empty()) entry.getent = getent;
  for (const Json& scope : fields.at("host_scopes")) entry.host_scopes.push_back(hosts_from(scope));
  if (fields.at("has_identity").get<bool>()) entry.identity = message.take_descriptor(0);
  if (const Json& place = fields.at("inspector"); !place.is_null())
    entry.inspector = std::make_shared<Descriptor>(message.take_descriptor(place));
  return entry;
}

void send_description(const exec::Channel& channel, const Description& description) {
  channel.send(Talk::description, encode_fields({{"name", description.session.name},
                                                 {"workspace", description.session.workspace},
                                                 {"keeper", description.keeper},
                                                 {"commands", description.commands},
                                                 {"processes", array_of(description.processes)},
                                                 {"ports", description.ports}}));
}

Description description_in(const exec::Message& message) {
  const Json fields = message.fields();
  Description description{.session = session_from(fields),
                          .keeper = fields.at("keeper"),
                          .commands = fields.at("commands"),
                          .ports = fields.at("ports")};
  for (const Json& process : fields.at("processes"))
    description.processes.push_back({.id = process.at("id"), .command = process.at("command")});
  return description;
}

void send_event(const exec::Channel& channel, const gateway::Event& event) {
  if (const auto* refused = std::get_if<plan::HostRefused>(&event.what)) {
    channel.send(Talk::host_refused, encode_fields({{"cause", refused->cause},
                                                    {"host", refused->subject.host},
                                                    {"port", refused->subject.port},
                                                    {"address", refused->address},
                                                    {"rule", fields_of(refused->rule)},
                                                    {"detail", refused->detail}}));
    return;
  }
  if (const auto* reached = std::get_if<plan::HostReached>(&event.what)) {
    channel.send(Talk::host_reached,
                 encode_fields({{"host", reached->subject.host}, {"port", reached->subject.port}}));
    return;
  }
  std::visit(
      [&](const auto& what) {
        if constexpr (std::is_constructible_v<gateway::RequestEvent, decltype(what)>)
          channel.send(Talk::gateway_event, encode_fields({{"packed", gateway::pack(what)}}));
      },
      event.what);
}

plan::Event event_in(const exec::Message& message) {
  const Json fields = message.fields();
  if (message.kind<Talk>() == Talk::gateway_event)
    return std::visit([](const auto& what) -> plan::Event { return what; },
                      gateway::unpack_event(fields.at("packed").get<std::string>()));
  const access::Endpoint subject{.host = fields.at("host"), .port = fields.at("port")};
  if (message.kind<Talk>() == Talk::host_reached) return plan::HostReached{.subject = subject};
  const Json& cited = fields.at("rule");
  const plan::CitedRule rule{.place = cited.at("place"),
                             .summary = cited.at("summary"),
                             .justification = cited.at("justification")};
  return plan::HostRefused{.cause = fields.at("cause"),
                           .subject = subject,
                           .address = fields.at("address"),
                           .rule = rule,
                           .detail = fields.at("detail")};
}

void send_refusal(const exec::Channel& channel, const std::string& complaint) {
  channel.send(Talk::refused, encode_fields({{"complaint", complaint}}));
}

}  // namespace vaultc::supervisor
