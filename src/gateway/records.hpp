#pragma once

// SRV and TXT records, from the machine's own name servers.

#include "gateway/dns.hpp"

namespace vaultc::gateway {

// Blocks. The query is made afresh, so it carries nothing of the command's but name and type.
dns::Answer fetch_records(const std::string& name, dns::Type type);

// The records of `type` in a name server's reply. Aliases, and addresses sent along, are left out.
dns::Answer records_in(std::string_view reply, dns::Type type);

}  // namespace vaultc::gateway
