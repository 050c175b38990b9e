#include "inspector/screening.hpp"

#include "access/requests.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::inspector {
namespace {

using gateway::Field;
using gateway::RequestHead;

// Frameworks take a request's method, or its path, from these.
constexpr std::string_view method_fields[] = {"x-http-method-override", "x-http-method",
                                              "x-method-override"};
constexpr std::string_view path_fields[] = {"x-original-url", "x-rewrite-url"};

constexpr std::string_view basic_scheme = "basic ";

bool names_the_host(std::string_view authority, const access::Endpoint& host) {
  const std::optional<access::Endpoint> named = access::Endpoint::parse(authority, host.port);
  return named && named->port == host.port &&
         (named->host == host.host ||
          (access::is_localhost(named->host) && access::is_localhost(host.host)));
}

// The path and query, if the target has them and names no other host.
std::optional<std::string> own_target(const Context& context, const std::string& target) {
  if (target.starts_with('/')) return target;
  const std::string_view scheme = context.transport == Transport::tls ? "https://" : "http://";
  const std::size_t path = target.find('/', scheme.size());
  if (!ascii_lower(target).starts_with(scheme) || path == std::string::npos ||
      !names_the_host(target.substr(scheme.size(), path - scheme.size()), context.terms.host))
    return std::nullopt;
  return target.substr(path);
}

// "USER:PASSWORD", if that is what the value holds.
std::optional<std::string> basic_login(const std::string& value) {
  if (ascii_lower(value.substr(0, basic_scheme.size())) != basic_scheme) return std::nullopt;
  return gateway::from_base64(value.substr(basic_scheme.size()));
}

std::vector<const access::CredentialEntry*> credentials_in(const Context& context,
                                                           const RequestHead& head) {
  // TRACE asks for the request to be sent back.
  if (context.transport != Transport::tls || head.method == "TRACE") return {};
  std::vector<const access::CredentialEntry*> found;
  for (const access::CredentialEntry& credential : context.terms.credentials) {
    const std::string& stand_in = context.stand_ins.at(credential.variable);
    const auto carries_it = [&](const Field& field) {
      return has_text(field.value, stand_in) ||
             has_text(basic_login(field.value).value_or(""), stand_in);
    };
    const auto has_its_variable = [&](const access::CredentialEntry* other) {
      return other->variable == credential.variable;
    };
    if (std::ranges::any_of(head.fields, carries_it) &&
        std::ranges::none_of(found, has_its_variable))
      found.push_back(&credential);
  }
  return found;
}

// Why a server might act on another request than the one that the rules see; empty if it cannot.
std::string_view ambiguity_of(const Request& request) {
  const RequestHead& head = request.head;
  // A server that expects no body takes one for the next request.
  if ((head.method == "GET" || head.method == "HEAD") && !request.body.is_over())
    return "it has a body, which its method does not take";
  for (const std::string_view name : path_fields) {
    if (!head.values_of(name).empty()) return "a header gives it a second path";
  }
  return {};
}

// The method that a server might act on and that the rules are strictest about, with their ruling.
std::pair<std::string, access::Ruling> ruling_on(const Context& context, const RequestHead& head,
                                                 const access::RequestPath& path) {
  std::string strictest = head.method;
  access::Ruling ruling = access::decide_request(context.terms.requests, head.method, path);
  for (const std::string_view name : method_fields) {
    const std::string list = join(head.values_of(name), ",");
    for (const std::string_view word : split(list, ',')) {
      std::string method(trim(word));
      if (method.empty()) continue;
      std::ranges::transform(method, method.begin(),
                             [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
      access::Ruling other = access::decide_request(context.terms.requests, method, path);
      // Of two that ask, it is the header's that a yes must be given to.
      if (other.decision == access::Decision::allow || other.decision < ruling.decision) continue;
      ruling = std::move(other);
      strictest = shorten(printable(method));
    }
  }
  return {std::move(strictest), std::move(ruling)};
}

// Nothing if it may go on.
std::optional<plan::RequestRefused> judge(const Context& context, Request& request) {
  std::string& target = request.head.target;
  const std::size_t query = std::min(target.find('?'), target.size());
  const std::optional<access::RequestPath> path =
      access::RequestPath::parse(target.substr(0, query));
  if (!path)
    return malformed(context, "its path is malformed, too long, or could be read in two ways");
  if (const std::string_view why = ambiguity_of(request); !why.empty())
    return malformed(context, std::string(why));
  target.replace(0, query, path->normal);

  const auto [method, ruling] = ruling_on(context, request.head, *path);
  request.text = method + " " + path->normal;
  if (ruling.decision == access::Decision::prompt) request.prompt = ruling.rules.at(0);
  if (ruling.decision != access::Decision::forbidden) return std::nullopt;
  return plan::RequestRefused{.host = context.terms.host,
                              .rule = gateway::cite(*ruling.rules.at(0))};
}

}  // namespace

plan::RequestRefused malformed(const Context& context, std::string why) {
  return {.cause = plan::RequestRefused::Cause::malformed,
          .host = context.terms.host,
          .detail = std::move(why)};
}

std::variant<Request, plan::RequestRefused> screen(const Context& context, std::string_view text) {
  std::optional<RequestHead> head = RequestHead::parse(text);
  if (!head) return malformed(context, "it is not well-formed HTTP/1.1");
  if (!access::is_method(head->method) || head->method == "CONNECT")
    return malformed(context, "its method is CONNECT, or is not in capitals");
  std::optional<gateway::Body> body = head->body();
  if (!body) return malformed(context, "its length could be read in two ways");

  std::vector<std::string> hosts = head->values_of("host");
  if (hosts.empty() && head->is_old_version) hosts.push_back(context.terms.host.text());
  if (hosts.size() != 1 || !names_the_host(hosts[0], context.terms.host))
    return malformed(context, "its Host header does not name the host that it connected to");
  // This asks about the server as a whole, so it is judged as a request for the root.
  const bool is_for_server = head->method == "OPTIONS" && head->target == "*";
  std::optional<std::string> target = own_target(context, is_for_server ? "/" : head->target);
  if (!target)
    return malformed(context, "its target is not a path on the host that it connected to");
  head->target = std::move(*target);

  // After any other upgrade, such as to HTTP/2, requests could pass unread.
  const bool opens_websocket = head->method == "GET" && head->wants_upgrade() &&
                               head->values_of("upgrade") == gateway::Words{"websocket"};
  if (!opens_websocket)
    std::erase_if(head->fields, [](const Field& field) {
      const std::string name = ascii_lower(field.name);
      return name == "upgrade" || name == "http2-settings";
    });

  Request request{.head = std::move(*head),
                  .host_field = std::move(hosts[0]),
                  .body = std::move(*body),
                  .opens_websocket = opens_websocket};
  request.text =
      request.head.method + " " + request.head.target.substr(0, request.head.target.find('?'));
  if (!context.terms.requests.empty()) {
    if (std::optional<plan::RequestRefused> refused = judge(context, request)) {
      refused->request = shorten(request.text);
      return std::move(*refused);
    }
  }
  if (is_for_server) request.head.target = "*";
  request.credentials = credentials_in(context, request.head);
  return request;
}

std::string head_to_send(const Context& context, Request& request,
                         std::span<const std::string> secrets) {
  RequestHead& head = request.head;
  for (std::size_t at = 0; at < secrets.size(); ++at) {
    const std::string& stand_in = context.stand_ins.at(request.credentials.at(at)->variable);
    for (Field& field : head.fields) {
      const std::optional<std::string> login = basic_login(field.value);
      field.value = login && has_text(*login, stand_in)
                        ? "Basic " + gateway::to_base64(replace_all(*login, stand_in, secrets[at]))
                        : replace_all(field.value, stand_in, secrets[at]);
    }
  }
  // No other word of the client's: a proxy would drop each field that it named there.
  const std::string_view connection = request.opens_websocket                  ? "Upgrade"
                                      : head.lists("connection", "close")      ? "close"
                                      : head.lists("connection", "keep-alive") ? "keep-alive"
                                                                               : "";
  return head.written(head.target, request.host_field, connection);
}

}  // namespace vaultc::inspector
