#include "gateway/records.hpp"

#include <arpa/nameser.h>
#include <netinet/in.h>
#include <resolv.h>

#include <array>

namespace vaultc::gateway {
namespace {

constexpr std::size_t numbers_before_target = 6;  // an SRV record's priority, weight and port

std::string text_of(const unsigned char* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// Its target may point into the rest of the reply, which is not passed on.
std::optional<std::string> service_data(const ns_msg& message, const ns_rr& record) {
  if (ns_rr_rdlen(record) <= numbers_before_target) return std::nullopt;
  std::array<char, NS_MAXDNAME> target{};
  if (dn_expand(ns_msg_base(message), ns_msg_end(message),
                ns_rr_rdata(record) + numbers_before_target, target.data(), target.size()) < 0)
    return std::nullopt;
  std::array<unsigned char, NS_MAXCDNAME> whole{};
  const int size = dn_comp(target.data(), whole.data(), whole.size(), nullptr, nullptr);
  if (size < 0) return std::nullopt;
  return text_of(ns_rr_rdata(record), numbers_before_target) + text_of(whole.data(), size);
}

}  // namespace

dns::Answer records_in(std::string_view reply, dns::Type type) {
  ns_msg message{};
  if (ns_initparse(reinterpret_cast<const unsigned char*>(reply.data()),
                   static_cast<int>(reply.size()), &message) != 0)
    return {.outcome = dns::Outcome::failed};
  const int code = ns_msg_getflag(message, ns_f_rcode);
  if (code == ns_r_nxdomain) return {.outcome = dns::Outcome::no_such_name};
  if (code != ns_r_noerror) return {.outcome = dns::Outcome::failed};

  dns::Answer answer;
  for (int index = 0; index < ns_msg_count(message, ns_s_an); ++index) {
    ns_rr record{};
    if (ns_parserr(&message, ns_s_an, index, &record) != 0)
      return {.outcome = dns::Outcome::failed};
    if (static_cast<dns::Type>(record.type) != type) continue;
    const std::optional<std::string> data = type == dns::Type::service
                                                ? service_data(message, record)
                                                : text_of(ns_rr_rdata(record), ns_rr_rdlen(record));
    if (!data) return {.outcome = dns::Outcome::failed};
    answer.records.push_back({.seconds_to_live = ns_rr_ttl(record), .data = *data});
  }
  return answer;
}

dns::Answer fetch_records(const std::string& name, dns::Type type) {
  std::remove_pointer_t<res_state> resolver{};
  if (res_ninit(&resolver) != 0) return {.outcome = dns::Outcome::failed};
  std::array<unsigned char, NS_PACKETSZ> query{};
  std::vector<unsigned char> reply(NS_MAXMSG);
  int size = res_nmkquery(&resolver, ns_o_query, name.c_str(), ns_c_in, static_cast<int>(type),
                          nullptr, 0, nullptr, query.data(), query.size());
  if (size > 0) size = res_nsend(&resolver, query.data(), size, reply.data(), NS_MAXMSG);
  res_nclose(&resolver);
  if (size <= 0 || size > NS_MAXMSG) return {.outcome = dns::Outcome::failed};
  return records_in(text_of(reply.data(), size), type);
}

}  // namespace vaultc::gateway
