#include "gateway/dns.hpp"

#include "access/hosts.hpp"
#include "base/text.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway::dns {
namespace {

// The header is six numbers of 16 bits: an id, flags, and the sizes of the four sections.
constexpr std::size_t header_size = 12;
constexpr std::size_t flags_offset = 2;
constexpr std::size_t question_count_offset = 4;

constexpr unsigned is_reply = 0x8000;
constexpr unsigned operation_bits = 0x7800;
constexpr unsigned is_authoritative = 0x0400;
constexpr unsigned is_truncated = 0x0200;
constexpr unsigned wants_recursion = 0x0100;
constexpr unsigned offers_recursion = 0x0080;

constexpr std::size_t label_limit = 63;
constexpr std::size_t wire_name_limit = 255;
constexpr std::size_t type_and_class_size = 4;
constexpr std::uint16_t internet_class = 1;
constexpr std::uint16_t pointer_to_question = 0xC000 | header_size;

constexpr std::uint16_t plain_datagram_limit = 512;
constexpr std::uint16_t extended_datagram_limit = 4096;
constexpr std::uint16_t stream_limit = 65535;

constexpr std::size_t service_name_limit = 15;  // RFC 6335

struct WireName {
  std::string dotted;
  std::size_t size = 0;
};

// A question has nothing before it to point to, so a compressed name is malformed.
std::optional<WireName> read_name(std::string_view bytes) {
  WireName name;
  while (name.size < std::min(bytes.size(), wire_name_limit)) {
    const std::size_t label_size = static_cast<unsigned char>(bytes[name.size++]);
    if (label_size == 0) return name;
    const std::string_view label = bytes.substr(name.size, label_size);
    if (label_size > label_limit || contains(label, '.')) break;
    name.dotted.append(label) += '.';
    name.size += label_size;
  }
  return std::nullopt;
}

std::string options_start() { return '\0' + as_16_bits(static_cast<std::size_t>(Type::options)); }

// An OPT record (RFC 6891) has the root's name, and the size where a class would be.
std::optional<std::uint16_t> offered_size(std::string_view after_question) {
  const std::string start = options_start();
  if (!after_question.starts_with(start) || after_question.size() < start.size() + 2)
    return std::nullopt;
  return read_16_bits(after_question.substr(start.size()));
}

std::string own_options() {
  const std::string no_flags = as_32_bits(0);
  const std::string no_data = as_16_bits(0);
  return options_start() + as_16_bits(extended_datagram_limit) + no_flags + no_data;
}

std::string assemble(const Query& query, const Answer& answer, unsigned more_flags) {
  const unsigned asked = read_16_bits(query.header.substr(flags_offset));
  const unsigned flags = is_reply | is_authoritative | offers_recursion | more_flags |
                         (asked & (operation_bits | wants_recursion)) |
                         static_cast<unsigned>(answer.outcome);
  std::string reply = query.header.substr(0, flags_offset) + as_16_bits(flags) +
                      as_16_bits(query.question.empty() ? 0 : 1) +
                      as_16_bits(answer.records.size()) + as_16_bits(0) +
                      as_16_bits(query.offered_size ? 1 : 0) + query.question;
  for (const Record& record : answer.records) {
    reply += as_16_bits(pointer_to_question) + as_16_bits(static_cast<std::size_t>(query.type)) +
             as_16_bits(internet_class) + as_32_bits(record.seconds_to_live) +
             as_16_bits(record.data.size()) + record.data;
  }
  return query.offered_size ? reply + own_options() : reply;
}

}  // namespace

std::optional<Query> parse_query(std::string_view message) {
  if (message.size() < header_size) return std::nullopt;
  const unsigned flags = read_16_bits(message.substr(flags_offset));
  if ((flags & is_reply) != 0) return std::nullopt;

  Query query{.header = std::string(message.substr(0, header_size))};
  const std::string_view body = message.substr(header_size);
  const std::optional<WireName> name = read_name(body);
  if ((flags & operation_bits) != 0) {
    query.fault = Outcome::not_implemented;
  } else if (read_16_bits(message.substr(question_count_offset)) != 1 || !name ||
             body.size() < name->size + type_and_class_size) {
    query.fault = Outcome::malformed;
  } else {
    query.question = body.substr(0, name->size + type_and_class_size);
    query.name = access::normal_host(name->dotted);
    if (query.name && access::Address::parse(*query.name)) query.name.reset();
    if (query.question.ends_with(as_16_bits(internet_class)))
      query.type = static_cast<Type>(read_16_bits(body.substr(name->size)));
    query.offered_size = offered_size(body.substr(query.question.size()));
  }
  return query;
}

std::string reply_to(const Query& query, const Answer& answer, Transport transport) {
  const std::size_t limit = transport == Transport::stream
                                ? stream_limit
                                : std::clamp(query.offered_size.value_or(0), plain_datagram_limit,
                                             extended_datagram_limit);
  std::string whole = assemble(query, answer, 0);
  if (whole.size() <= limit) return whole;
  return assemble(query, {.outcome = answer.outcome}, is_truncated);
}

std::optional<std::string> host_of_service(std::string_view name) {
  const std::vector<std::string_view> labels = split(name, '.');
  if (labels.size() < 3 || !is_listed("_tcp _udp _tls _sctp", labels[1])) return std::nullopt;
  if (!labels[0].starts_with('_') || labels[0].size() > 1 + service_name_limit) return std::nullopt;
  return std::string(name.substr(labels[0].size() + 1 + labels[1].size() + 1));
}

}  // namespace vaultc::gateway::dns
