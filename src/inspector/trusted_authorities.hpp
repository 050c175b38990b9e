#pragma once

// The user's authorities. OpenSSL takes tens of milliseconds to parse a system's whole list, so it
// is given only those that a server's certificates name.

#include <string>
#include <string_view>
#include <vector>

#include "inspector/openssl.hpp"

namespace vaultc::inspector {

class TrustedAuthorities {
 public:
  // One that cannot be read is passed over.
  explicit TrustedAuthorities(std::string_view pem);

  // As `X509_verify_cert`.
  int verify(X509_STORE_CTX& verification);

 private:
  struct Entry {
    std::string der;
    bool is_in_store = false;
  };

  // Those whose bytes hold `name`. False if there is none.
  bool add_to(X509_STORE& store, std::string_view name);

  std::vector<Entry> entries_;
};

}  // namespace vaultc::inspector
