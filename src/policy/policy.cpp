#include "policy/policy.hpp"

#include <cerrno>

#include "base/format.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

namespace vaultc::policy {
namespace {

std::string decision_argument(const Rule& rule) {
  return rule.decision == Decision::allow
             ? ""
             : format_text(", decision = \"{}\"", name_of(rule.decision));
}

std::string when_argument(When when, const Policy& policy) {
  return when ? ", when = " + policy.conditions[*when].text() : "";
}

std::string unless_argument(const std::vector<std::string>& texts) {
  return texts.empty() ? "" : ", unless = " + starlark_list(texts);
}

std::string port_argument(const access::Ports& ports) {
  std::vector<std::string> ranges;
  for (access::PortRange range : ports.ranges)
    ranges.push_back(range.first == range.last ? range.text() : starlark_quote(range.text()));
  return ranges.empty()
             ? ""
             : ", port = " + (ranges.size() == 1 ? ranges[0] : "[" + join(ranges, ", ") + "]");
}

std::string methods_text(const access::RequestPattern& pattern) {
  if (pattern.methods.empty()) return starlark_quote("*");
  return pattern.methods.size() == 1 ? starlark_quote(pattern.methods[0])
                                     : starlark_list(pattern.methods);
}

std::string pattern_text(const access::RequestPattern& pattern) {
  return methods_text(pattern) + ", " + starlark_quote(pattern.path);
}

std::string site_port_argument(const access::HostAndPorts& site) {
  if (site.ports == access::HostAndPorts::usual_ports()) return "";
  return site.ports.is_any() ? ", port = \"*\"" : port_argument(site.ports);
}

std::string source_argument(const access::SecretSource& source) {
  using Kind = access::SecretSource::Kind;
  if (source.kind == Kind::command) return "from_command = " + starlark_list(source.words);
  return (source.kind == Kind::file ? "from_file = " : "from_env = ") +
         starlark_quote(source.words.at(0));
}

}  // namespace

std::size_t CommandRule::weight() const {
  std::size_t total = 0;
  const auto add = [&](const Pattern& part) {
    for (const Element& element : part.elements) {
      total += 1 + element.literals.size() * (part.ignore_case ? 16 : 1);
      for (const Wildcard& wildcard : element.wildcards) total += wildcard.weight() / 8;
    }
  };
  add(pattern);
  std::ranges::for_each(unless, add);
  return total * 8;
}

bool HostRule::is_catch_all() const {
  return host.kind == access::HostPattern::Kind::any && ports.is_any() && unless.empty();
}

access::Fallback Policy::command_fallback() const {
  access::Join join;
  for (const Defaults& call : defaults) {
    if (call.command) join.add(*call.command, call.standing);
  }
  return join.as_fallback(Decision::prompt);
}

bool Policy::sets_command_default() const {
  return std::ranges::any_of(defaults,
                             [](const Defaults& call) { return call.command.has_value(); });
}

std::string summary(const CommandRule& rule) {
  if (rule.is_unconfined)
    return format_text("unconfined_rule({}, decision = \"{}\")", rule.pattern.text(),
                       name_of(rule.decision));
  std::vector<std::string> unless(rule.unless.size());
  std::ranges::transform(rule.unless, unless.begin(), &Pattern::text);
  return format_text(
      "{}_rule({}{}{}{}{})", rule.pattern.exact ? "exact" : "prefix", rule.pattern.text(),
      decision_argument(rule), unless.empty() ? "" : ", unless = [" + join(unless, ", ") + "]",
      rule.children ? ", children = True" : "", rule.is_undoable ? ", undoable = True" : "");
}

std::string summary(const HostRule& rule, const Policy& policy) {
  std::vector<std::string> unless(rule.unless.size());
  std::ranges::transform(rule.unless, unless.begin(), &access::HostPattern::text);
  return "network_rule(" + starlark_quote(rule.host.text()) + decision_argument(rule) +
         port_argument(rule.ports) + unless_argument(unless) + when_argument(rule.when, policy) +
         ")";
}

std::string summary(const RequestRule& rule, const Policy& policy) {
  std::vector<std::string> unless;
  for (const access::RequestPattern& exception : rule.unless)
    unless.push_back("(" + pattern_text(exception) + ")");
  return format_text(
      "request_rule({}, {}{}{}{}{})", starlark_quote(rule.site.host.text()),
      pattern_text(rule.pattern),
      rule.decision == Decision::forbidden ? "" : ", " + starlark_quote(name_of(rule.decision)),
      site_port_argument(rule.site),
      unless.empty() ? "" : ", unless = [" + join(unless, ", ") + "]",
      when_argument(rule.when, policy));
}

std::string summary(const CredentialRule& rule, const Policy& policy) {
  const bool has_usual_name = rule.source.kind == access::SecretSource::Kind::variable &&
                              rule.source.words.at(0) == rule.variable;
  return format_text("credential_rule({}, {}{}{}{})", starlark_quote(rule.site.host.text()),
                     source_argument(rule.source),
                     has_usual_name ? "" : ", name = " + starlark_quote(rule.variable),
                     site_port_argument(rule.site), when_argument(rule.when, policy));
}

std::string summary(const PathRule& rule, const Policy& policy) {
  if (!rule.made_summary.empty()) return std::string(rule.made_summary);
  const std::vector<std::string> names = rule.access.names();
  const std::string access =
      rule.access == access::file_access
          ? ""
          : ", access = " + (names.size() == 1 ? starlark_quote(names[0]) : starlark_list(names));
  return "path_rule(" + starlark_quote(rule.path) + access + decision_argument(rule) +
         unless_argument(rule.unless) + when_argument(rule.when, policy) +
         (rule.is_scratch ? ", scratch = True)" : ")");
}

std::string summary(const VariableRule& rule, const Policy& policy) {
  if (!rule.made_summary.empty()) return std::string(rule.made_summary);
  return "env_rule(" + starlark_quote(rule.name) + decision_argument(rule) +
         when_argument(rule.when, policy) + ")";
}

std::string summary(const SyscallRule& rule) {
  return "syscall_rule(" + starlark_quote(rule.name) + decision_argument(rule) + ")";
}

std::string summary(const PortRule& rule) { return format_text("publish_port({})", rule.port); }

std::string summary(const LimitRule& rule, const Policy& policy) {
  std::vector<std::string> parts;
  for (const access::Resource resource : access::every_resource) {
    const std::optional<std::uint64_t> most = rule.amounts.of(resource);
    if (!most) continue;
    const bool is_size = resource == access::Resource::memory;
    parts.push_back(
        format_text("{} = {}", name_of(resource),
                    is_size ? starlark_quote(exact_size(*most)) : std::to_string(*most)));
  }
  return "limits(" + join(parts, ", ") + when_argument(rule.when, policy) + ")";
}

std::string summary(const Defaults& call) {
  std::vector<std::string> parts;
  if (call.command) parts.push_back(format_text("command = \"{}\"", name_of(*call.command)));
  if (call.read_only)
    parts.emplace_back(*call.read_only ? "sandbox = \"read-only\""
                                       : "sandbox = \"workspace-write\"");
  if (call.read_outside)
    parts.emplace_back(*call.read_outside ? "read_outside = True" : "read_outside = False");
  if (call.unlisted_syscall)
    parts.emplace_back(call.unlisted_syscall == access::UnlistedSyscall::kill
                           ? "unlisted_syscall = \"kill\""
                           : "unlisted_syscall = \"errno\"");
  return "defaults(" + join(parts, ", ") + ")";
}

access::RuleRef describe(const Rule& rule, std::string summary) {
  const bool is_written = access::is_written(rule.standing);
  return std::make_shared<access::RuleInfo>(
      access::RuleInfo{.file = is_written ? rule.call.source->name() : "",
                       .line = is_written ? rule.call.line() : 0,
                       .summary = std::move(summary),
                       .justification = rule.justification,
                       .decision = rule.decision,
                       .id = rule.id});
}

}  // namespace vaultc::policy
