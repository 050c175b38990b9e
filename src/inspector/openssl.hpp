#pragma once

// Ownership of OpenSSL's objects.

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>

#include "base/diagnostic.hpp"

namespace vaultc::inspector {

struct Release {
  void operator()(BIO* object) const { BIO_free(object); }
  void operator()(EVP_PKEY* object) const { EVP_PKEY_free(object); }
  void operator()(SSL* object) const { SSL_free(object); }
  void operator()(SSL_CTX* object) const { SSL_CTX_free(object); }
  void operator()(X509* object) const { X509_free(object); }
  void operator()(X509_EXTENSION* object) const { X509_EXTENSION_free(object); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Release>;

// For the calls that fail only for want of memory, or on a system whose settings forbid them.
inline void require(bool has_worked) {
  if (has_worked) return;
  ERR_clear_error();  // or `SSL_get_error` would blame the next connection that reads
  throw Error(ErrorCode::system, "OpenSSL could not make a key or a connection");
}

template <typename Object>
Owned<Object> own(Object* made) {
  require(made != nullptr);
  return Owned<Object>(made);
}

}  // namespace vaultc::inspector
