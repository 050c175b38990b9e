#include "exec/linux/inner_messages.hpp"

#include "base/json.hpp"

namespace vaultc::exec {
namespace {

Json fields_of(const landlock::Ruleset& ruleset) {
  Json rules = Json::array();
  for (const landlock::Rule& rule : ruleset.rules)
    rules.push_back({{"path", rule.path}, {"rights", rule.rights}, {"except", rule.except}});
  return {{"handled", ruleset.handled},
          {"closes_tcp", ruleset.closes_tcp},
          {"is_scoped", ruleset.is_scoped},
          {"rules", std::move(rules)}};
}

landlock::Ruleset ruleset_from(const Json& fields) {
  landlock::Ruleset ruleset{.handled = fields.at("handled"),
                            .closes_tcp = fields.at("closes_tcp"),
                            .is_scoped = fields.at("is_scoped")};
  for (const Json& rule : fields.at("rules"))
    ruleset.rules.push_back(
        {.path = rule.at("path"), .rights = rule.at("rights"), .except = rule.at("except")});
  return ruleset;
}

}  // namespace

std::string encode_instructions(const Instructions& instructions) {
  const recipe::Confinement& confinement = instructions.confinement;
  Json fields = {{"command", confinement.command},
                 {"environment", confinement.environment},
                 {"later_layers", confinement.later_layers},
                 {"later_rights", confinement.later_rights},
                 {"filter", confinement.filter},
                 {"listening_filter", confinement.listening_filter},
                 {"needs_listener", confinement.needs_listener},
                 {"blocked_signals", instructions.blocked_signals},
                 {"keeps_leftovers", instructions.keeps_leftovers}};
  fields["ruleset"] = confinement.ruleset ? fields_of(*confinement.ruleset) : Json();
  return encode_fields(fields);
}

Instructions decode_instructions(const Message& message) {
  const Json fields = message.fields();
  Instructions instructions{.confinement = {.command = fields.at("command"),
                                            .environment = fields.at("environment"),
                                            .later_layers = fields.at("later_layers"),
                                            .later_rights = fields.at("later_rights"),
                                            .filter = fields.at("filter"),
                                            .listening_filter = fields.at("listening_filter"),
                                            .needs_listener = fields.at("needs_listener")},
                            .blocked_signals = fields.at("blocked_signals"),
                            .keeps_leftovers = fields.at("keeps_leftovers")};
  if (const Json& ruleset = fields.at("ruleset"); !ruleset.is_null())
    instructions.confinement.ruleset = ruleset_from(ruleset);
  return instructions;
}

}  // namespace vaultc::exec
