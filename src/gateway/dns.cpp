#include "gateway/dns.hpp"

#include "access/hosts.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t header_size = 12;
constexpr std::size_t name_limit = 100'000;

enum class Outcome : char { found = 0, malformed = 1, failed = 2, no_such_name = 3 };

std::string reply_to(std::string_view query, std::string_view question, Outcome outcome,
                     std::string_view record = {}) {
  const char flags = static_cast<char>(0x84 | (query[2] & 1));  // an authoritative response
  std::string reply = {query[0], query[1],
                       flags,    static_cast<char>(0x80 | static_cast<char>(outcome)),
                       0,        question.empty() ? '\0' : '\1',
                       0,        record.empty() ? '\0' : '\1',
                       0,        0,
                       0,        0};
  return reply.append(question).append(record);
}

}  // namespace

std::string StubResolver::answer(std::string_view query) {
  if (query.size() < header_size || (query[2] & 0x80) != 0) return {};
  std::string written;
  std::size_t at = header_size;
  for (std::size_t size = 0;
       at < query.size() && (size = static_cast<unsigned char>(query[at])) != 0; at += size + 1) {
    const std::string_view label = query.substr(at + 1, size);
    if (size > 63 || contains(label, '.')) return reply_to(query, {}, Outcome::malformed);
    written.append(label) += '.';
  }
  if ((query[2] & 0x78) != 0 || query.substr(4, 2) != "\0\1"sv || at + 5 > query.size())
    return reply_to(query, {}, Outcome::malformed);
  const std::string_view question = query.substr(header_size, at + 5 - header_size);
  const std::optional<std::string> name = access::normal_host(written);
  if (!name || name->ends_with(".arpa") || access::Address::parse(*name) || !permits_(*name))
    return reply_to(query, question, Outcome::no_such_name);
  if (!question.ends_with("\0\1\0\1"sv))
    return reply_to(query, question, Outcome::found);  // only A records exist

  if (!addresses_.contains(*name) && names_.size() == name_limit)
    return reply_to(query, question, Outcome::failed);
  const auto [entry, is_new] = addresses_.emplace(*name, sandbox_address + 1 + names_.size());
  if (is_new) names_.push_back(&entry->first);
  const access::Address address = access::Address::from_v4(entry->second);
  std::string record(
      "\xC0\x0C\0\1\0\1\0\0\x0E\x10\0\4"sv);  // this name, A, IN, an hour, four bytes
  return reply_to(query, question, Outcome::found,
                  record.append(address.bytes.end() - 4, address.bytes.end()));
}

std::optional<std::string> StubResolver::name_of(const access::Address& address) const {
  const std::uint32_t index = address.v4() - sandbox_address - 1;
  if (!address.is_v4() || index >= names_.size()) return std::nullopt;
  return *names_[index];
}

}  // namespace vaultc::gateway
