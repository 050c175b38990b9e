#pragma once

// One request's head, from the bytes that a command sent to those that the host gets.

#include <span>
#include <variant>

#include "gateway/http.hpp"
#include "gateway/inspection.hpp"

namespace vaultc::inspector {

// Secrets go only over TLS.
enum class Transport : std::uint8_t { plain, tls };

struct Context {
  gateway::Terms terms;
  const gateway::StandIns& stand_ins;
  Transport transport = Transport::plain;
};

// It is well formed, and no rule forbids it.
struct Request {
  gateway::RequestHead head;  // with its normal target, and the stand-ins still in it
  std::string host_field;
  gateway::Body body;
  std::string text;        // "GET /a", for people
  access::RuleRef prompt;  // null if nobody need be asked
  bool opens_websocket = false;
  // Those whose stand-in it carries.
  std::vector<const access::CredentialEntry*> credentials;
};

plan::RequestRefused malformed(const Context& context, std::string why);

// `text` is a whole head. The result points into `context`.
std::variant<Request, plan::RequestRefused> screen(const Context& context, std::string_view text);

// `secrets` has one for each of the request's credentials.
std::string head_to_send(const Context& context, Request& request,
                         std::span<const std::string> secrets);

}  // namespace vaultc::inspector
