#include "plan/request_events.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::plan {

std::string request_text(const access::Endpoint& host, const std::string& request) {
  const std::size_t path = request.find(' ') + 1;
  return request.substr(0, path) + host.text() + request.substr(path);
}

std::string subject_of(const RequestRefused& refused) {
  return refused.request.empty() ? "a request to " + refused.host.text()
                                 : request_text(refused.host, shorten(refused.request));
}

std::string reason_of(const RequestRefused& refused) {
  using Cause = RequestRefused::Cause;
  const CitedRule& rule = refused.rule;
  const std::string why = rule.justification.empty() ? "" : ": " + rule.justification;
  switch (refused.cause) {
    case Cause::forbidden:
      return format_text("it is forbidden by {}, {}{}", rule.place, rule.summary, why);
    case Cause::not_approved:
      return format_text("it needs approval, which was not given ({}, {}){}", rule.place,
                         rule.summary, why);
    case Cause::malformed: break;
    case Cause::unverified: return "the server could not be verified: " + refused.detail;
    case Cause::bad_response: return "the server's answer is not well-formed HTTP/1.1";
    case Cause::no_credential:
      return format_text("{}, {}, has no secret: {}", rule.place, rule.summary, refused.detail);
    case Cause::not_inspected:
      return format_text("{} needs its requests inspected, but {}", rule.place, refused.detail);
  }
  return refused.detail;
}

}  // namespace vaultc::plan
