#pragma once

// DNS messages (RFC 1035), as far as a name server for one question at a time needs them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::gateway::dns {

// A query may hold any other number too.
enum class Type : std::uint16_t { other = 0, address = 1, text = 16, service = 33, options = 41 };

enum class Outcome : std::uint8_t {
  found = 0,  // perhaps with no record of that type
  malformed = 1,
  failed = 2,
  no_such_name = 3,
  not_implemented = 4,
  refused = 5,
};

struct Query {
  std::string header;
  std::string question;             // as it came, to be echoed
  std::optional<Outcome> fault;     // why it cannot be answered
  std::optional<std::string> name;  // normal; absent if it cannot be a host's
  Type type = Type::other;
  std::optional<std::uint16_t> offered_size;  // by EDNS, for a reply in a datagram
};

struct Record {
  std::uint32_t seconds_to_live = 0;
  std::string data;  // with no compressed name
};

// Its records are all of the query's name and type.
struct Answer {
  Outcome outcome = Outcome::found;
  std::vector<Record> records;
};

enum class Transport : std::uint8_t { datagram, stream };

// Nothing for a message that deserves no reply.
std::optional<Query> parse_query(std::string_view message);

// A reply that does not fit has no records, and tells the client to ask again over TCP.
std::string reply_to(const Query& query, const Answer& answer, Transport transport);

// NAME, if `name` is `_service._protocol.NAME` (RFC 2782).
std::optional<std::string> host_of_service(std::string_view name);

}  // namespace vaultc::gateway::dns
