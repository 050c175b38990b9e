#pragma once

// The certificate authority of one launch. Its key is made here and is never written out, and its
// certificate limits it to the hosts that the rules name.

#include <map>
#include <span>
#include <string>

#include "access/hosts.hpp"
#include "inspector/openssl.hpp"

namespace vaultc::inspector {

class Authority {
 public:
  explicit Authority(std::span<const access::HostPattern> hosts);

  std::string certificate_text() const;  // PEM
  // Makes `connection` present itself as `host`.
  void vouch_for(const std::string& host, SSL& connection);

 private:
  Owned<EVP_PKEY> key_;
  Owned<EVP_PKEY> hosts_key_;
  Owned<X509> certificate_;
  std::map<std::string, Owned<X509>> issued_;
};

}  // namespace vaultc::inspector
