// A netlink request is a header and then attributes, each a type, a size and bytes that may hold
// more attributes. An nftables rule is a list of expressions that share a register: one loads a
// field of the packet, the next compares it and leaves the rule if it differs, and the last acts.

#include "exec/linux/netlink.hpp"

#include <arpa/inet.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "gateway/made_up_addresses.hpp"

namespace vaultc::exec {
namespace {

constexpr int loopback_index = 1;
constexpr std::string_view table_name = "vaultc";
constexpr std::string_view chain_name = "output";

// Where the destination is in each header.
constexpr unsigned v4_destination_offset = 16;
constexpr unsigned v6_destination_offset = 24;
constexpr unsigned destination_port_offset = 2;

template <typename Plain>
std::string bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string attribute(unsigned type, const std::string& payload) {
  const nlattr header{.nla_len = static_cast<std::uint16_t>(sizeof(nlattr) + payload.size()),
                      .nla_type = static_cast<std::uint16_t>(type)};
  std::string out = bytes_of(header) + payload;
  out.resize(NLA_ALIGN(out.size()));
  return out;
}
std::string nested(unsigned type, const std::string& payload) {
  return attribute(type | NLA_F_NESTED, payload);
}
std::string number_attribute(unsigned type, std::uint32_t value) {
  return attribute(type, bytes_of(htonl(value)));
}
std::string text_attribute(unsigned type, std::string_view text) {
  return attribute(type, std::string(text) + '\0');
}
std::string data_attribute(unsigned type, const std::string& bytes) {
  return nested(type, attribute(NFTA_DATA_VALUE, bytes));
}

std::string request(unsigned type, unsigned flags, const std::string& payload) {
  const nlmsghdr header{.nlmsg_len = static_cast<std::uint32_t>(sizeof(nlmsghdr) + payload.size()),
                        .nlmsg_type = static_cast<std::uint16_t>(type),
                        .nlmsg_flags = static_cast<std::uint16_t>(NLM_F_REQUEST | flags)};
  return bytes_of(header) + payload;
}

// The kernel works on requests as they are sent, and replies only to those that fail.
bool submit(const Descriptor& socket, const std::string& requests) {
  if (send(socket.get(), requests.data(), requests.size(), 0) < 0) return false;
  std::array<char, NLMSG_SPACE(sizeof(nlmsgerr))> reply{};
  if (recv(socket.get(), reply.data(), reply.size(), MSG_DONTWAIT) < 0) return errno == EAGAIN;
  nlmsgerr failure{};
  std::memcpy(&failure, reply.data() + NLMSG_HDRLEN, sizeof failure);
  errno = -failure.error;
  return false;
}

std::string local_route(std::uint8_t family) {
  const rtmsg route{.rtm_family = family,
                    .rtm_table = RT_TABLE_LOCAL,
                    .rtm_protocol = RTPROT_BOOT,
                    .rtm_scope = RT_SCOPE_HOST,
                    .rtm_type = RTN_LOCAL};
  // Without a source address, a connection would come from the address that it goes to.
  const std::string source =
      family == AF_INET ? attribute(RTA_PREFSRC, bytes_of(htonl(gateway::sandbox_address))) : "";
  return request(RTM_NEWROUTE, NLM_F_CREATE,
                 bytes_of(route) + attribute(RTA_OIF, bytes_of(loopback_index)) + source);
}

std::string nft_request(unsigned type, const std::string& attributes) {
  return request(
      NFNL_SUBSYS_NFTABLES << 8 | type, NLM_F_CREATE | NLM_F_APPEND,
      bytes_of(nfgenmsg{.nfgen_family = NFPROTO_INET, .version = NFNETLINK_V0}) + attributes);
}

std::string expression(std::string_view name, const std::string& data) {
  return nested(NFTA_LIST_ELEM,
                text_attribute(NFTA_EXPR_NAME, name) + nested(NFTA_EXPR_DATA, data));
}

std::string is_between(const std::string& low, const std::string& high) {
  return expression("range", number_attribute(NFTA_RANGE_SREG, NFT_REG_1) +
                                 number_attribute(NFTA_RANGE_OP, NFT_RANGE_EQ) +
                                 data_attribute(NFTA_RANGE_FROM_DATA, low) +
                                 data_attribute(NFTA_RANGE_TO_DATA, high));
}

std::string meta_is(unsigned key, std::uint8_t value) {
  return expression("meta", number_attribute(NFTA_META_KEY, key) +
                                number_attribute(NFTA_META_DREG, NFT_REG_1)) +
         is_between(bytes_of(value), bytes_of(value));
}

std::string mark_has(std::uint32_t bits) {
  return expression("meta", number_attribute(NFTA_META_KEY, NFT_META_MARK) +
                                number_attribute(NFTA_META_DREG, NFT_REG_1)) +
         expression("bitwise", number_attribute(NFTA_BITWISE_SREG, NFT_REG_1) +
                                   number_attribute(NFTA_BITWISE_DREG, NFT_REG_1) +
                                   number_attribute(NFTA_BITWISE_LEN, sizeof bits) +
                                   data_attribute(NFTA_BITWISE_MASK, bytes_of(bits)) +
                                   data_attribute(NFTA_BITWISE_XOR, bytes_of(std::uint32_t{0}))) +
         is_between(bytes_of(bits), bytes_of(bits));
}

std::string field_between(unsigned header, unsigned offset, const std::string& low,
                          const std::string& high) {
  return expression("payload", number_attribute(NFTA_PAYLOAD_DREG, NFT_REG_1) +
                                   number_attribute(NFTA_PAYLOAD_BASE, header) +
                                   number_attribute(NFTA_PAYLOAD_OFFSET, offset) +
                                   number_attribute(NFTA_PAYLOAD_LEN, low.size())) +
         is_between(low, high);
}

std::string accept_packet() {
  return expression(
      "immediate",
      number_attribute(NFTA_IMMEDIATE_DREG, NFT_REG_VERDICT) +
          nested(NFTA_IMMEDIATE_DATA,
                 nested(NFTA_DATA_VERDICT, number_attribute(NFTA_VERDICT_CODE, NF_ACCEPT))));
}

std::string rule_request(std::string_view chain, const std::string& steps) {
  return nft_request(NFT_MSG_NEWRULE, text_attribute(NFTA_RULE_TABLE, table_name) +
                                          text_attribute(NFTA_RULE_CHAIN, chain) +
                                          nested(NFTA_RULE_EXPRESSIONS, steps));
}

std::string redirect_rule(const nftables::Redirect& redirect, std::uint16_t gateway_port) {
  const bool is_v4 = redirect.block.first.is_v4();
  const auto raw = [&](const access::Address& address) {
    return is_v4 ? bytes_of(htonl(address.v4())) : bytes_of(address.bytes);
  };
  std::string steps =
      meta_is(NFT_META_NFPROTO, is_v4 ? NFPROTO_IPV4 : NFPROTO_IPV6) +
      meta_is(NFT_META_L4PROTO, IPPROTO_TCP) +
      field_between(NFT_PAYLOAD_NETWORK_HEADER,
                    is_v4 ? v4_destination_offset : v6_destination_offset,
                    raw(redirect.block.first), raw(redirect.block.last())) +
      field_between(NFT_PAYLOAD_TRANSPORT_HEADER, destination_port_offset,
                    bytes_of(htons(redirect.ports.first)), bytes_of(htons(redirect.ports.last)));
  if (redirect.mark != 0) steps += mark_has(redirect.mark);
  if (redirect.to_gateway) {
    steps += expression("immediate",
                        number_attribute(NFTA_IMMEDIATE_DREG, NFT_REG_1) +
                            data_attribute(NFTA_IMMEDIATE_DATA, bytes_of(htons(gateway_port)))) +
             expression("redir", number_attribute(NFTA_REDIR_REG_PROTO_MIN, NFT_REG_1));
  } else {
    steps += accept_packet();
  }
  return rule_request(chain_name, steps);
}

std::string chain_request(std::string_view name, std::string_view type, unsigned hook,
                          int priority) {
  return nft_request(
      NFT_MSG_NEWCHAIN,
      text_attribute(NFTA_CHAIN_TABLE, table_name) + text_attribute(NFTA_CHAIN_NAME, name) +
          text_attribute(NFTA_CHAIN_TYPE, type) +
          nested(NFTA_CHAIN_HOOK, number_attribute(NFTA_HOOK_HOOKNUM, hook) +
                                      number_attribute(NFTA_HOOK_PRIORITY, priority)));
}

bool submit_batch(const std::string& requests) {
  const std::string subsystem = bytes_of(nfgenmsg{
      .nfgen_family = AF_UNSPEC, .version = NFNETLINK_V0, .res_id = htons(NFNL_SUBSYS_NFTABLES)});
  const Descriptor filtering(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_NETFILTER));
  return submit(filtering, request(NFNL_MSG_BATCH_BEGIN, 0, subsystem) + requests +
                               request(NFNL_MSG_BATCH_END, 0, subsystem));
}

}  // namespace

void route_everything_to_loopback() {
  const Descriptor routing(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
  const std::string up = request(
      RTM_NEWLINK, 0,
      bytes_of(ifinfomsg{.ifi_index = loopback_index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP}));
  // With no address but loopback's, `getaddrinfo` would take the machine to have no IPv4.
  const ifaddrmsg own{
      .ifa_family = AF_INET, .ifa_prefixlen = gateway::made_up_prefix, .ifa_index = loopback_index};
  const std::string address =
      request(RTM_NEWADDR, NLM_F_CREATE,
              bytes_of(own) + attribute(IFA_LOCAL, bytes_of(htonl(gateway::sandbox_address))));
  if (!submit(routing, up + address + local_route(AF_INET)))
    throw_system_error("set up the sandbox's network");
  submit(routing, local_route(AF_INET6));  // the kernel may have no IPv6
}

bool install_redirects(std::span<const nftables::Redirect> redirects, std::uint16_t gateway_port) {
  constexpr int destination_nat_priority = -100;
  std::string requests =
      nft_request(NFT_MSG_NEWTABLE, text_attribute(NFTA_TABLE_NAME, table_name)) +
      chain_request(chain_name, "nat", NF_INET_LOCAL_OUT, destination_nat_priority);
  for (const nftables::Redirect& redirect : redirects)
    requests += redirect_rule(redirect, gateway_port);
  return submit_batch(requests);
}

bool keep_marks_for(std::span<const std::uint16_t> ports) {
  constexpr std::string_view chain = "input";
  const std::string is_tcp = meta_is(NFT_META_L4PROTO, IPPROTO_TCP);
  std::string requests = chain_request(chain, "filter", NF_INET_LOCAL_IN, 0);
  for (const std::uint16_t port : ports) {
    const std::string wanted = bytes_of(htons(port));
    requests += rule_request(chain, is_tcp +
                                        field_between(NFT_PAYLOAD_TRANSPORT_HEADER,
                                                      destination_port_offset, wanted, wanted) +
                                        accept_packet());
  }
  const std::string clear_mark =
      expression("immediate", number_attribute(NFTA_IMMEDIATE_DREG, NFT_REG_1) +
                                  data_attribute(NFTA_IMMEDIATE_DATA, bytes_of(std::uint32_t{0}))) +
      expression("meta", number_attribute(NFTA_META_KEY, NFT_META_MARK) +
                             number_attribute(NFTA_META_SREG, NFT_REG_1));
  return submit_batch(requests + rule_request(chain, is_tcp + clear_mark));
}

}  // namespace vaultc::exec
