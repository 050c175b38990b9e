#include "load/rule_builtins.hpp"

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "load/argument.hpp"
#include "load/limit_amounts.hpp"
#include "load/request_builtins.hpp"

namespace vaultc::load {
namespace {

using eval::Call;
using eval::Value;
using policy::Decision;
using policy::Standing;

constexpr std::size_t bytes_per_rule = 256;
constexpr std::size_t wildcard_size_limit = 4096;
constexpr std::size_t steps_per_syscall_lookup = 200;

constexpr std::uint16_t http_port = 80;
constexpr std::uint16_t https_port = 443;

// The port that an allow with this protocol means, if it names none. SOCKS has no usual one.
std::optional<std::uint16_t> usual_port(const Argument& protocol) {
  if (!protocol) return std::nullopt;
  constexpr std::string_view protocols[] = {"http",         "https",      "https_connect",
                                            "http-connect", "socks5_tcp", "socks5_udp"};
  const std::string_view name = protocols[protocol.choice(protocols)];
  if (name.starts_with("socks5")) return std::nullopt;
  return name == "http" ? http_port : https_port;
}

void refuse_prompt(const policy::Rule& rule, const Argument& decision) {
  if (rule.decision == Decision::prompt)
    decision.refuse(ErrorCode::bad_value, "cannot be \"prompt\" here",
                    "use \"allow\" or \"forbidden\"");
}

void add_examples(Draft& draft, policy::CommandRule& rule, const Argument& examples,
                  bool should_match) {
  for (const Argument& example : examples.list()) {
    const Example& added = draft.examples.emplace_back(
        Example{draft.policy.commands.size(), example.command(), should_match, examples.span()});
    // Trying it is paid for now.
    std::size_t length = 0;
    for (const std::string& word : added.words) length += word.size() + 8;
    eval::spend(length * rule.weight() / 256);
    rule.has_example |= should_match;
  }
}

void command_rule(Draft& draft, Call& call) {
  const auto [pattern, decision, match, not_match, justification, canonical, unless, children,
              undoable] = unpack(call,
                                 {"pattern", "decision?", "match?", "not_match?", "justification?",
                                  "canonical_matching?", "unless?", "children?", "undoable?"},
                                 6);
  policy::CommandRule rule{begin_rule(draft, call, decision, justification), pattern.pattern()};
  rule.pattern.exact = call.name == "exact_rule";
  rule.pattern.ignore_case = canonical && canonical.boolean();
  rule.children = children && children.boolean();
  if (rule.children && rule.decision == Decision::allow)
    children.refuse(ErrorCode::bad_value, "is only for a restriction",
                    "an allow needs none: what an allowed command starts is not asked about");
  rule.is_undoable = undoable && undoable.boolean();
  if (rule.is_undoable && rule.decision != Decision::prompt)
    undoable.refuse(ErrorCode::bad_value, "is only for a rule whose decision is \"prompt\"");
  for (const Argument& exception : unless.list()) {
    if (exception.value.is(eval::Kind::string))
      unless.refuse(ErrorCode::string_for_list, "must be a list of patterns",
                    "write unless = [[\"program\", \"word\"]]");
    rule.unless.push_back(exception.pattern());
    rule.unless.back().ignore_case = rule.pattern.ignore_case;
  }
  add_examples(draft, rule, match, true);
  add_examples(draft, rule, not_match, false);
  draft.policy.commands.push_back(std::move(rule));
}

void unconfined_rule(Draft& draft, Call& call) {
  const auto [pattern, decision, justification] =
      unpack(call, {"pattern", "decision?", "justification?"});
  policy::CommandRule rule{begin_rule(draft, call, decision, justification), pattern.pattern()};
  if (!decision) rule.decision = Decision::prompt;
  rule.is_unconfined = true;
  draft.policy.unconfined.push_back(std::move(rule));
}

void host_executable(Draft& draft, Call& call) {
  const auto [name, paths] = unpack(call, {"name", "paths"});
  begin_rule(draft, call, {}, {});
  if (name.string().empty() || contains(name.string(), '/'))
    name.refuse(ErrorCode::bad_value, "must be a program's name with no folder");
  // An untrusted file's paths are checked, and then dropped.
  std::vector<std::string> dropped;
  std::vector<std::string>& known =
      draft.standing == Standing::trusted ? draft.policy.executables[name.string()] : dropped;
  if (draft.last_executable_wins) known.clear();
  for (const Argument& path : paths.list()) {
    known.push_back(normal_path(path.string(), "/"));
    if (!is_absolute(path.string()) || base_name(known.back()) != name.string()) {
      paths.refuse(ErrorCode::bad_path,
                   format_text("must hold absolute paths that end in /{}", shorten(name.string())));
    }
  }
}

void network_rule(Draft& draft, Call& call) {
  const auto [host, protocol, decision, justification, port, unless, when] = unpack(
      call, {"host", "protocol?", "decision?", "justification?", "port?", "unless?", "when?"}, 4);
  policy::HostRule rule{begin_rule(draft, call, decision, justification)};
  if (protocol && access::parse_decision(protocol.string()))
    protocol.refuse(ErrorCode::bad_value, "is not where the decision goes",
                    "write decision = " + starlark_quote(protocol.string()));
  const std::optional<std::uint16_t> protocol_port = usual_port(protocol);

  const bool is_url = has_text(host.string(), "://");
  const auto [name, own_port] = access::split_port(is_url ? "" : trim(host.string()));
  // Codex, whose rules always name a protocol, takes almost any word for a host.
  const bool is_codex_name =
      protocol && !name.empty() && name.find_first_of(" \t\n*/?#") == std::string_view::npos;
  rule.host = is_codex_name && !access::HostPattern::parse(name)
                  ? access::HostPattern{access::HostPattern::Kind::name, fold_case(name)}
              : is_url ? host.host()
                       : host.part(Value::string(std::string(name))).host();
  if (port) {
    rule.ports = port.ports();
  } else if (own_port &&
             (!protocol || (rule.decision == Decision::allow && access::parse_port(*own_port)))) {
    rule.ports = host.part(Value::string(std::string(*own_port)))
                     .ports();  // Codex's refusals cover every port
  } else if (rule.decision == Decision::allow && protocol_port) {
    rule.ports.ranges = {{.first = *protocol_port, .last = *protocol_port}};
  }
  for (const Argument& exception : unless.list()) rule.unless.push_back(exception.host());
  rule.when = condition(draft, when);
  draft.policy.hosts.push_back(std::move(rule));
}

void path_rule(Draft& draft, Call& call) {
  const auto [path, access, decision, justification, unless, when, scratch] = unpack(
      call, {"path", "access?", "decision?", "justification?", "unless?", "when?", "scratch?"}, 4);
  policy::PathRule rule{begin_rule(draft, call, decision, justification), path.path()};
  if (access) {
    if (access.value.is(eval::Kind::string) && access::parse_decision(access.string())) {
      access.refuse(ErrorCode::bad_value, "is given a decision",
                    format_text("write decision = \"{}\"", access.string()));
    }
    rule.access = {};
    for (const Argument& item : access.one_or_list()) rule.access.add(item.access());
  }
  for (const Argument& exception : unless.list()) rule.unless.push_back(exception.path());
  rule.when = condition(draft, when);
  rule.is_scratch = scratch && scratch.boolean();
  if (rule.is_scratch &&
      (rule.decision != Decision::allow || !rule.access.has(access::Access::write)))
    scratch.refuse(ErrorCode::bad_value, "is only for a rule that allows writing");
  if (rule.is_scratch && rule.path.find_first_of("*?[") != std::string::npos)
    scratch.refuse(ErrorCode::bad_value, "is for one folder, not for a glob");
  draft.policy.paths.push_back(std::move(rule));
}

void env_rule(Draft& draft, Call& call) {
  const auto [name, decision, justification, when] =
      unpack(call, {"name", "decision?", "justification?", "when?"}, 3);
  policy::VariableRule rule{begin_rule(draft, call, decision, justification), name.string(),
                            condition(draft, when)};
  if (rule.name.empty() ||
      rule.name.find_first_of(std::string_view("=$\0", 3)) != std::string::npos) {
    name.refuse(ErrorCode::bad_value, "must be a variable's name, or a glob, with no `$` or `=`");
  }
  refuse_prompt(rule, decision);
  draft.policy.variables.push_back(std::move(rule));
}

void syscall_rule(Draft& draft, Call& call) {
  const auto [name, decision, justification] =
      unpack(call, {"name", "decision?", "justification?"});
  eval::spend(steps_per_syscall_lookup);
  name.choice(access::syscall_names());
  policy::SyscallRule rule{begin_rule(draft, call, decision, justification), name.string()};
  refuse_prompt(rule, decision);
  draft.policy.syscalls.push_back(std::move(rule));
}

void publish_port(Draft& draft, Call& call) {
  const auto [port] = unpack(call, {"port"});
  const std::vector<access::PortRange> ranges = port.ports().ranges;
  if (ranges.size() != 1 || ranges[0].first != ranges[0].last)
    port.refuse(ErrorCode::bad_value, "must be one port, from 1 to 65535");
  draft.policy.ports.push_back({begin_rule(draft, call, {}, {}), ranges[0].first});
}

void limits(Draft& draft, Call& call) {
  const auto [memory, processes, seconds, when] =
      unpack(call, {"memory?", "processes?", "seconds?", "when?"});
  policy::LimitRule rule{begin_rule(draft, call, {}, {}), amounts_in(memory, processes, seconds),
                         condition(draft, when)};
  rule.decision = Decision::forbidden;  // it can only narrow
  draft.policy.limits.push_back(std::move(rule));
}

void defaults(Draft& draft, Call& call) {
  const auto [command, sandbox, read_outside, unlisted] =
      unpack(call, {"command?", "sandbox?", "read_outside?", "unlisted_syscall?"});
  constexpr std::string_view sandboxes[] = {"workspace-write", "read-only"};
  constexpr std::string_view responses[] = {"errno", "kill"};
  policy::Defaults made{begin_rule(draft, call, {}, {})};
  made.decision = Decision::forbidden;  // as a rule of the sandbox, it can only narrow
  if (command) made.command = command.decision();
  if (sandbox) made.read_only = sandboxes[sandbox.choice(sandboxes)] == "read-only";
  if (read_outside) made.read_outside = read_outside.boolean();
  if (unlisted)
    made.unlisted_syscall = responses[unlisted.choice(responses)] == "kill"
                                ? access::UnlistedSyscall::kill
                                : access::UnlistedSyscall::fail;
  draft.policy.defaults.push_back(std::move(made));
}

Value wildcard(Call& call) {
  const auto [text] = unpack(call, {"text"});
  if (text.string().size() > wildcard_size_limit)
    text.refuse(ErrorCode::limit, "is longer than 4,096 bytes");
  policy::Element element{.wildcards = {call.name == "glob"
                                            ? policy::Wildcard::glob(text.string())
                                            : policy::Wildcard::regex(text.string())}};
  eval::keep(element.wildcards[0].weight());
  eval::spend(element.wildcards[0].weight() / 16);
  return Value::make<ElementValue>(eval::Kind::native, std::move(element));
}

Value placeholder(Call& call) {
  call.take_nothing();
  using Element = policy::Element;
  return Value::make<ElementValue>(
      eval::Kind::native,
      Element{call.name == "any_arg" ? Element::Kind::any_arg : Element::Kind::any_args});
}

}  // namespace

policy::Rule begin_rule(Draft& draft, const Call& call, const Argument& decision,
                        const Argument& justification) {
  if (draft.is_closed) throw Error(ErrorCode::rule_in_test, "a test cannot add a rule");
  if (++draft.policy.rule_count > rule_limit)
    throw Error(ErrorCode::limit, format_text("a policy may have at most {} rules", rule_limit));
  eval::keep(bytes_per_rule);
  using Origin = access::RuleId::Origin;
  const Origin origin = draft.standing == Standing::base ? Origin::base_profile : Origin::policy;
  policy::Rule rule{.id = {.origin = origin, .number = draft.policy.rule_count},
                    .decision = decision.decision(),
                    .standing = draft.standing,
                    .justification = justification ? justification.string() : "",
                    .call = call.interpreter.current_call(),
                    .statement = call.interpreter.outermost_call()};
  if (justification && trim(rule.justification).empty())
    justification.refuse(ErrorCode::bad_value, "cannot be blank");
  if (rule.standing == Standing::base && rule.decision != Decision::allow)
    rule.standing = Standing::protection;
  return rule;
}

policy::When condition(Draft& draft, const Argument& when) {
  if (!when) return std::nullopt;
  policy::Pattern pattern = when.pattern();
  // Rules in a row mostly share one, and comparing costs less than spelling it out.
  const std::vector<policy::Pattern>& known = draft.policy.conditions;
  if (!known.empty() && known.back().elements == pattern.elements) return known.size() - 1;
  const auto [found, is_new] =
      draft.condition_indices.emplace(pattern.text(), draft.policy.conditions.size());
  if (is_new) draft.policy.conditions.push_back(std::move(pattern));
  return found->second;
}

void define_rule_builtins(eval::Interpreter& interpreter, Draft& draft) {
  constexpr std::pair<std::string_view, void (*)(Draft&, Call&)> makers[] = {
      {"prefix_rule", command_rule},
      {"exact_rule", command_rule},
      {"unconfined_rule", unconfined_rule},
      {"host_executable", host_executable},
      {"network_rule", network_rule},
      {"request_rule", request_rule},
      {"credential_rule", credential_rule},
      {"path_rule", path_rule},
      {"env_rule", env_rule},
      {"syscall_rule", syscall_rule},
      {"publish_port", publish_port},
      {"limits", limits},
      {"defaults", defaults}};
  for (const auto& maker : makers) {
    interpreter.define(maker.first, [&draft, make = maker.second](Call& call) {
      make(draft, call);
      return Value::none();
    });
  }
  interpreter.define("glob", wildcard);
  interpreter.define("regex", wildcard);
  interpreter.define("any_arg", placeholder);
  interpreter.define("any_args", placeholder);
}

}  // namespace vaultc::load
