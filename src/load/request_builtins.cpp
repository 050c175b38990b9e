#include "load/request_builtins.hpp"

#include "access/requests.hpp"
#include "base/format.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "load/argument.hpp"

namespace vaultc::load {
namespace {

using access::SecretSource;

constexpr std::size_t credential_limit = 1000;
constexpr std::size_t path_pattern_size_limit = 1024;

access::HostAndPorts site_of(const Argument& host, const Argument& port) {
  const bool is_url = has_text(host.string(), "://");
  const auto [name, own_port] = access::split_port(is_url ? "" : trim(host.string()));
  access::HostAndPorts site{
      .host = is_url ? host.host() : host.part(eval::Value::string(std::string(name))).host()};
  if (site.host.kind == access::HostPattern::Kind::any || contains(site.host.text(), '/'))
    host.refuse(ErrorCode::bad_host, "must be a name, *.name or one address",
                "TLS is opened only for hosts that are named");
  if (port && own_port) host.refuse(ErrorCode::bad_port, "has a port, and so does `port`");
  if (port) site.ports = port.ports();
  if (own_port) site.ports = host.part(eval::Value::string(std::string(*own_port))).ports();
  return site;
}

std::vector<std::string> methods_of(const Argument& given) {
  std::vector<std::string> methods;
  if (!given) return methods;
  if (!truth(given.value)) given.refuse(ErrorCode::bad_value, "names no method");
  for (const Argument& method : given.one_or_list()) {
    if (method.string() == "*") return {};
    if (!access::is_method(method.string()))
      given.refuse(ErrorCode::bad_value, "cannot be " + starlark_quote(shorten(method.string())),
                   "use a method in capitals, such as \"DELETE\", a list of those, or \"*\"");
    methods.push_back(method.string());
  }
  return methods;
}

access::RequestPattern request_pattern(const Argument& method, const Argument& path) {
  access::RequestPattern pattern{.methods = methods_of(method)};
  if (!path) return pattern;
  pattern.path = path.string();
  if (pattern.path.size() > path_pattern_size_limit)
    path.refuse(ErrorCode::limit, "is longer than 1,024 bytes");
  if (pattern.path.find_first_of("?#") != std::string::npos)
    path.refuse(ErrorCode::bad_path, "cannot have a query", "a rule sees only the path");
  const std::optional<access::RequestPath> parsed = access::RequestPath::parse(pattern.path);
  if (!parsed || parsed->normal != pattern.path)
    path.refuse(ErrorCode::bad_path, "must be a URL's path, with no `.` or `..`",
                "write it as \"/repos/*/issues/**\"");
  for (const std::string_view segment : split(pattern.path, '/')) {
    if (segment != "**" && has_text(segment, "**"))
      path.refuse(ErrorCode::bad_path, "has `**` inside a segment", "write `*`, or `/**`");
  }
  return pattern;
}

// It need be no name that a shell takes: npm's hold `/` and `:`.
const std::string& variable_name(const Argument& name) {
  const std::string& text = name.string();
  if (text.empty() || has_wildcard(text) || text.find_first_of("=$\\ ") != std::string::npos ||
      printable(text) != text)
    name.refuse(ErrorCode::bad_value, "must be one variable's name, with no `$` or `=`");
  return text;
}

SecretSource source_of(const Argument& variable, const Argument& file, const Argument& command) {
  if (variable) return {.kind = SecretSource::Kind::variable, .words = {variable_name(variable)}};
  if (file) {
    if (has_wildcard(file.path()))
      file.refuse(ErrorCode::bad_path, "is for one file, not for a glob");
    return {.kind = SecretSource::Kind::file, .words = {file.path()}};
  }
  std::vector<std::string> words = command.command();
  if (words[0].empty() ||
      (contains(words[0], '/') && !words[0].starts_with('/') && !words[0].starts_with("~/")))
    command.refuse(ErrorCode::bad_path, "must start with a program's name or its whole path",
                   "it runs outside the sandbox, so it cannot be one of the project's files");
  return {.kind = SecretSource::Kind::command, .words = std::move(words)};
}

// From every command, whatever the credential's `when`.
access::RuleId hide(Draft& draft, const eval::Call& call, const SecretSource& source) {
  for (const policy::CredentialRule& earlier : draft.policy.credentials) {
    if (earlier.source.kind == source.kind && earlier.source.words == source.words &&
        earlier.standing == draft.standing)
      return earlier.source.hidden_by;
  }
  policy::Rule rule = begin_rule(draft, call, {}, {});
  rule.decision = policy::Decision::forbidden;
  rule.justification = "This is the source of a credential. Commands get a stand-in for it.";
  rule.is_implied = true;
  if (source.kind == SecretSource::Kind::variable) {
    draft.policy.variables.push_back({rule, source.words[0]});
  } else {
    draft.policy.paths.push_back({rule, source.words[0]});
  }
  return rule.id;
}

}  // namespace

void request_rule(Draft& draft, eval::Call& call) {
  const auto [host, method, path, decision, justification, port, unless, when] = unpack(
      call,
      {"host", "method?", "path?", "decision?", "justification?", "port?", "unless?", "when?"}, 5);
  policy::RequestRule rule{begin_rule(draft, call, decision, justification), site_of(host, port),
                           request_pattern(method, path)};
  if (!decision) rule.decision = policy::Decision::forbidden;
  for (const Argument& exception : unless.list()) {
    if (!exception.value.is_sequence() || exception.value.items().size() != 2)
      unless.refuse(ErrorCode::string_for_list, "must be a list of (method, path) pairs",
                    "write unless = [(\"GET\", \"/**\")]");
    const auto& pair = exception.value.items();
    rule.unless.push_back(request_pattern(exception.part(pair[0]), exception.part(pair[1])));
  }
  rule.when = condition(draft, when);
  draft.policy.requests.push_back(std::move(rule));
}

void credential_rule(Draft& draft, eval::Call& call) {
  const auto [host, variable, file, command, name, port, when] = unpack(
      call, {"host", "from_env?", "from_file?", "from_command?", "name?", "port?", "when?"}, 1);
  if ((variable ? 1 : 0) + (file ? 1 : 0) + (command ? 1 : 0) != 1)
    throw Error(ErrorCode::bad_arguments, "credential_rule needs one source",
                "give from_env, from_file or from_command");
  if (!name && !variable)
    throw Error(ErrorCode::bad_arguments, "credential_rule needs a `name` with this source",
                "it is the variable in which the command finds the stand-in");
  if (draft.policy.credentials.size() == credential_limit)
    throw Error(ErrorCode::limit, "a policy may have at most 1,000 credential rules");
  policy::CredentialRule rule{begin_rule(draft, call, {}, {}),
                              site_of(host, port),
                              {},
                              source_of(variable, file, command),
                              condition(draft, when)};
  rule.variable = variable_name(name ? name : variable);
  if (rule.source.kind != SecretSource::Kind::command)
    rule.source.hidden_by = hide(draft, call, rule.source);
  draft.policy.credentials.push_back(std::move(rule));
}

}  // namespace vaultc::load
