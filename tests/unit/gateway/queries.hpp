#pragma once

#include "base/text.hpp"
#include "gateway/dns.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::testing {

inline std::string query_header() { return {"id\1\0\0\1\0\0\0\0\0\0", 12}; }

inline std::string query_for(std::string_view name, gateway::dns::Type type) {
  std::string query = query_header();
  for (const std::string_view label : split(name, '.'))
    query.append(1, static_cast<char>(label.size())).append(label);
  return query + '\0' + gateway::as_16_bits(static_cast<std::size_t>(type)) +
         gateway::as_16_bits(1);
}

inline gateway::dns::Outcome outcome_of(const std::string& reply) {
  return static_cast<gateway::dns::Outcome>(reply.at(3) & 0xF);
}

}  // namespace vaultc::testing
