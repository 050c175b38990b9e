#include "engine/session/widening.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/path_kinds.hpp"
#include "engine/launch/execution.hpp"
#include "engine/log/audit.hpp"
#include "engine/session/sessions.hpp"

namespace vaultc::engine {
namespace {

using access::Access;
using access::Decision;
using Kind = Allowance::Kind;

constexpr std::uint16_t last_port = 65535;

Access access_of(const Allowance& allowance) {
  return allowance.kind == Kind::write ? Access::write : Access::read;
}

std::string forbidden_by(const access::RuleInfo& rule) {
  std::string_view why = rule.justification;
  if (why.ends_with('.')) why.remove_suffix(1);
  return format_text("it is forbidden by {}{}{}", rule.is_written() ? "" : "the ", rule.place(),
                     why.empty() ? "" : format_text(" ({})", why));
}

access::Ports without_port(const access::Ports& ports, std::uint16_t port) {
  access::Ports rest;
  const std::vector<access::PortRange> every = {{.first = 1, .last = last_port}};
  for (const access::PortRange range : ports.is_any() ? every : ports.ranges) {
    const auto before = static_cast<std::uint16_t>(port - 1);
    const auto after = static_cast<std::uint16_t>(port + 1);
    if (range.first < port)
      rest.ranges.push_back({.first = range.first, .last = std::min(range.last, before)});
    if (range.last > port)
      rest.ranges.push_back({.first = std::max(range.first, after), .last = range.last});
  }
  return rest;
}

// What hides credentials and vaultc's records, and what keeps the policy as it is.
bool always_holds(const access::PathEntry& entry) {
  return entry.standing == access::Standing::protection &&
         (entry.restricts(Access::read) || guards_the_policy(*entry.rule));
}

class Widener {
 public:
  Widener(policy::Policy& policy, const compile::ProjectContext& context)
      : policy_(policy), context_(context) {}

  void add(const Allowance& allowance, const Span& line) {
    line_ = line;
    if (allowance.kind == Kind::host) {
      const access::Endpoint endpoint = access::Endpoint::parse(allowance.subject).value();
      add_host(endpoint);
      // A prompt on the name holds for its addresses too.
      if (access::is_localhost(endpoint.host) && endpoint.host != "localhost")
        add_host({.host = "localhost", .port = endpoint.port});
    } else if (allowance.kind == Kind::publish) {
      policy_.ports.push_back({new_rule(), access::parse_port(allowance.subject).value()});
    } else {
      add_path(allowance);
    }
  }

 private:
  access::RuleId new_id(access::RuleId::Origin origin = access::RuleId::Origin::policy) {
    return {.origin = origin, .number = ++policy_.rule_count};
  }

  policy::Rule new_rule() {
    return {.id = new_id(access::RuleId::Origin::allowance), .call = line_, .statement = line_};
  }

  void add_host(const access::Endpoint& endpoint) {
    const access::HostPattern host = access::HostPattern::parse(endpoint.host).value();
    std::vector<policy::HostRule> rules;
    for (policy::HostRule& rule : policy_.hosts) {
      const access::HostEntry entry{.host = rule.host, .ports = rule.ports, .unless = rule.unless};
      if (rule.decision == Decision::prompt && !rule.is_catch_all() && entry.matches(endpoint)) {
        // An exception is for a whole host, so its other ports get a prompt of their own.
        policy::HostRule other_ports = rule;
        other_ports.id = new_id();
        other_ports.host = host;
        other_ports.ports = without_port(rule.ports, endpoint.port);
        if (!other_ports.ports.ranges.empty()) rules.push_back(std::move(other_ports));
        if (rule.host == host) continue;
        rule.unless.push_back(host);
      }
      rules.push_back(std::move(rule));
    }
    policy::HostRule grant{new_rule(), host};
    grant.ports.ranges = {{.first = endpoint.port, .last = endpoint.port}};
    rules.push_back(std::move(grant));
    policy_.hosts = std::move(rules);
  }

  void add_path(const Allowance& allowance) {
    const std::string& path = allowance.subject;
    if (!files_) {
      const compile::LaunchTerms any_command{
          .conditions = policy::Conditions(policy_.conditions.size(), policy::Fit::possible)};
      files_ = compile::file_table(policy_, load::base_profile(), context_, any_command).files;
    }
    const bool has_moved = host::resolve(*context_.disk, path).path != path;
    const std::vector<const access::PathEntry*> covering = files_->covering(path);
    const auto stands_in_the_way = [&](const access::PathEntry* entry) {
      return always_holds(*entry) && entry->restricts(access_of(allowance));
    };
    if (has_moved || std::ranges::any_of(covering, stands_in_the_way)) return;
    for (const access::PathEntry* entry : covering) {
      if (entry->decision == Decision::prompt && entry->restricts(access_of(allowance)))
        lift_prompt(entry->rule->id, allowance);
    }
    policy::PathRule grant{new_rule(), literal_pattern(path)};
    if (allowance.kind == Kind::read) grant.access = {Access::read};
    policy_.paths.push_back(std::move(grant));
  }

  void lift_prompt(access::RuleId id, const Allowance& allowance) {
    const auto rule = std::ranges::find(policy_.paths, id, &policy::PathRule::id);
    if (rule == policy_.paths.end()) return;
    policy::PathRule on_writing = *rule;
    rule->unless.push_back(literal_pattern(allowance.subject));
    if (allowance.kind == Kind::write) return;
    on_writing.id = new_id();
    on_writing.path = literal_pattern(allowance.subject);
    on_writing.access = {Access::write};
    // It must only restrict: the rule that it stands for may never have offered writing.
    if (on_writing.standing == access::Standing::trusted && !rule->access.has(Access::write))
      on_writing.standing = access::Standing::raise_only;
    policy_.paths.push_back(std::move(on_writing));
  }

  policy::Policy& policy_;
  const compile::ProjectContext& context_;
  std::optional<access::Files> files_;  // before any allowance
  Span line_;
};

}  // namespace

Allowance parse_allowance(Kind kind, std::string_view value,
                          const compile::ProjectContext& context) {
  if (kind == Kind::host) {
    if (const auto endpoint = access::Endpoint::parse(value))
      return {.kind = kind, .subject = endpoint->text()};
    throw Error(ErrorCode::usage, format_text("`{}` is not HOST:PORT", shorten(value)),
                "write it as example.com:443 or [::1]:80");
  }
  if (kind == Kind::publish) {
    if (const auto port = access::parse_port(value))
      return {.kind = kind, .subject = std::to_string(*port)};
    throw Error(ErrorCode::usage, "--publish takes a port from 1 to 65535");
  }
  std::string path(value);
  if (is_within(path, "~")) path = context.home + path.substr(1);
  if (!is_absolute(path)) path = child_path(context.working_folder, path);
  path = host::resolve(*context.disk, path).path;
  if (value.empty() || printable(path) != path)
    throw Error(ErrorCode::usage, format_text("--{} takes a path in plain text", name_of(kind)));
  return {.kind = kind, .subject = std::move(path)};
}

std::string obstacle_to(const Allowance& allowance, const access::Files& files) {
  for (const access::PathEntry* entry : files.covering(allowance.subject)) {
    const bool is_written_refusal =
        entry->decision == Decision::forbidden && access::is_written(entry->standing);
    if ((is_written_refusal || always_holds(*entry)) && entry->restricts(access_of(allowance)))
      return forbidden_by(*entry->rule);
  }
  return {};
}

std::string obstacle_to(const Allowance& allowance, const access::Hosts& hosts) {
  for (const access::RuleRef& rule :
       hosts.decide(access::Endpoint::parse(allowance.subject).value()).rules) {
    if (rule->decision == Decision::forbidden && !contains(hosts.catch_alls, rule))
      return forbidden_by(*rule);
  }
  return {};
}

std::string obstacle_to(const Allowance& allowance, const Engine& engine) {
  if (allowance.kind == Kind::publish) return {};
  if (allowance.kind == Kind::host) return obstacle_to(allowance, hosts_under(engine.policy(), {}));
  compile::ProjectContext context = engine.context();
  context.protected_files.push_back(host::own_program());
  return obstacle_to(allowance,
                     compile::file_table(engine.policy(), load::base_profile(), context, {}).files);
}

std::optional<Allowance> narrowest_allowance(const std::string& path, bool writes,
                                             const access::Files& files, const PathKinds& kinds) {
  Allowance allowance{.kind = writes ? Kind::write : Kind::read, .subject = path};
  if (!obstacle_to(allowance, files).empty() || printable(path) != path) return std::nullopt;
  if (writes) {
    const std::vector<const access::PathEntry*> covering = files.covering(path);
    const auto restriction = std::ranges::find_if(
        covering, [](const access::PathEntry* entry) { return entry->restricts(Access::write); });
    const bool is_there = host::real_disk().status(path).kind != FileKind::missing;
    if (restriction == covering.end()) {
      if (kinds.is_the_systems(path) || kinds.runs_later(path)) return std::nullopt;
      allowance.subject = kinds.lasting_folder(path);
    } else if (!is_there && (*restriction)->pattern.covers(parent_path(path))) {
      allowance.subject = parent_path(path);  // a new name is made in its folder
    }
  }
  if (kinds.is_wide(allowance.subject)) return std::nullopt;
  return allowance;
}

policy::Policy widened(policy::Policy policy, std::span<const Allowance> allowances,
                       const compile::ProjectContext& context) {
  std::string lines;
  for (const Allowance& allowance : allowances) lines += allowance.text() + "\n";
  const Source& source =
      *policy.sources.emplace_back(std::make_shared<Source>("vaultc allow", lines));
  Widener widener(policy, context);
  std::uint32_t begin = 0;
  for (const Allowance& allowance : allowances) {
    const auto end = begin + static_cast<std::uint32_t>(allowance.text().size());
    widener.add(allowance, {.source = &source, .begin = begin, .end = end});
    begin = end + 1;
  }
  return policy;
}

bool is_allowance(const access::RuleInfo& rule) {
  return rule.id.origin == access::RuleId::Origin::allowance;
}

bool widen_session(const Engine& engine, const std::string& session,
                   std::span<const Allowance> allowances, std::optional<pid_t> agent_process) {
  const supervisor::SessionName name = session_name(session, engine.project());
  const std::string& home = engine.context().home;
  supervisor::SessionLink link(name, home, exec::hoped_for_abilities({}));
  const bool has_started_it = link.bring_no_command();
  if (agent_process) link.serve(*agent_process);

  // A server that is running already can be reached at once, and a port that is taken is an error.
  compile::LaunchTerms publishing;
  for (const Allowance& allowance : allowances) {
    if (allowance.kind == Kind::publish)
      publishing.published_ports.push_back(access::parse_port(allowance.subject).value());
  }
  const std::string command = "vaultc allow " + text_of(allowances);
  if (!publishing.published_ports.empty() &&
      link.entrance().sharing == recipe::Sharing::namespaces) {
    const plan::Plan plan = make_plan(engine.policy(), engine.context(), publishing);
    link.enter(plan, command, {}, -1, nullptr);
    link.finish();
  }

  const Audit audit(engine, "allow", command, session);
  for (const Allowance& allowance : allowances)
    audit.record(Noted{.kind = EventKind::grant, .subject = allowance.text()});
  supervisor::add_allowances(name, home, allowances);
  return has_started_it;
}

Widening widen_if_permitted(const Engine& engine, const std::string& session,
                            std::span<const Allowance> allowances) {
  for (const Allowance& allowance : allowances) {
    if (std::string obstacle = obstacle_to(allowance, engine); !obstacle.empty())
      return {.refused = allowance, .obstacle = std::move(obstacle)};
  }
  return {.has_started_session = widen_session(engine, session, allowances)};
}

std::string text_of(std::span<const Allowance> allowances) {
  std::vector<std::string> parts(allowances.size());
  std::ranges::transform(allowances, parts.begin(), &Allowance::text);
  return join(parts, " ");
}

}  // namespace vaultc::engine
