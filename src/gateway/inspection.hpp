#pragma once

// What vaultc and `vault-gateway`, the inspector, say to each other.
//
// The inspector reads hostile bytes while it holds secrets, so it can open nothing by itself. The
// gateway admits and dials a connection as usual. If a rule needs its requests read, it sends a new
// Wire through the inspector's door, and on that Wire both sockets and the rules that hold for that
// one connection. Questions and refusals come back the same way, and either end ends the connection
// by hanging up. Secrets come over a Wire of their own, and never pass through the gateway.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "access/hosts.hpp"
#include "gateway/wire.hpp"
#include "plan/request_events.hpp"

namespace vaultc::gateway {

// A socket that takes one byte with one descriptor, from any number of senders.
using InspectorDoor = std::shared_ptr<const Descriptor>;

// It reads its `InspectorSetUp` from standard input, and prints its authority's certificate.
inline constexpr int inspector_door_descriptor = 3;
inline constexpr int inspector_secrets_descriptor = 4;
inline constexpr int inspector_version = 1;

using StandIns = std::map<std::string, std::string>;  // by the variable's name

struct InspectorSetUp {
  std::vector<access::HostPattern> hosts;  // all that its authority may speak for
  StandIns stand_ins;
  std::string users_authorities;  // PEM
};

// One connection's.
struct Terms {
  access::Endpoint host;  // under the name that a rule gives it
  std::vector<access::RequestEntry> requests;
  std::vector<access::CredentialEntry> credentials;  // without their sources

  static Terms under(const access::Hosts& hosts, const access::Endpoint& endpoint);
  // Some rule that needs the connection inspected.
  const access::RuleRef& first_rule() const;
};

// A message's first word.
enum class Note : char {
  // To the inspector.
  client = 'c',    // its socket, the Terms, and what it has sent already
  server = 's',    // a socket that is connected to the host
  approved = 'y',  // or `declined`, for each `question`
  declined = 'n',
  recorded = 'r',  // for each `refusal`, which the client hears of only then
  // To the gateway.
  question = 'q',  // each of these three with a packed event
  refusal = 'x',
  use = 'u',
  dial_again = 'd',  // the server hung up while a request waited
  all_sent = 'e',    // the client will send no more
  // On the Wire for secrets, each with a rule's number.
  want_secret = 'w',
  secret = 'k',     // and the secret
  no_secret = 'm',  // and why not
};

Words message(Note note, Words rest = {});
Note note_of(const Words& words);

plan::CitedRule cite(const access::RuleInfo& rule);

using RequestEvent = std::variant<plan::RequestRefused, plan::CredentialUsed, plan::HostQuestion>;

// Each `unpack` throws if its text is damaged.
std::string pack(const InspectorSetUp& set_up);
InspectorSetUp unpack_set_up(std::string_view packed);
std::string pack(const Terms& terms);
Terms unpack_terms(std::string_view packed);
std::string pack(const RequestEvent& event);
RequestEvent unpack_event(std::string_view packed);
// Only its requests and credentials.
std::string pack_inspection_rules(const access::Hosts& hosts);
void unpack_inspection_rules(std::string_view packed, access::Hosts& into);

}  // namespace vaultc::gateway
