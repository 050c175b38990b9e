#pragma once

// What the gateway has to say about the requests on the connections that it opens. No event holds
// a secret, a header or a query.

#include <cstdint>
#include <string>

#include "plan/host_events.hpp"

namespace vaultc::plan {

struct RequestRefused {
  enum class Cause : std::uint8_t {
    forbidden,
    not_approved,
    malformed,      // or it could be read in two ways, or was never finished
    unverified,     // the server did not prove that it is the host
    bad_response,   // the server answered in something other than HTTP/1
    no_credential,  // the rule's source gave no secret
    not_inspected,  // a rule needs the connection opened, and that could not be done
  };

  Cause cause = Cause::forbidden;
  access::Endpoint host;
  std::string request;  // "DELETE /repos/a"; empty if none was understood
  CitedRule rule;
  std::string detail;
};

// The first time that a command's request carries the secret of this rule to this host.
struct CredentialUsed {
  access::Endpoint host;
  std::string request;
  std::string variable;  // that held the stand-in
  CitedRule rule;
};

// "DELETE example.com:443/repos/a".
std::string request_text(const access::Endpoint& host, const std::string& request);

// The parts of "refused SUBJECT: REASON".
std::string subject_of(const RequestRefused& refused);
std::string reason_of(const RequestRefused& refused);

}  // namespace vaultc::plan
