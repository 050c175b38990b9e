#include "inspector/trusted_authorities.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <utility>

#include "base/text.hpp"

namespace vaultc::inspector {

TrustedAuthorities::TrustedAuthorities(std::string_view pem) {
  if (pem.empty()) return;
  const Owned<BIO> text = own(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  while (BIO_eof(text.get()) == 0) {
    unsigned char* der = nullptr;
    long size = 0;
    if (PEM_bytes_read_bio(&der, &size, nullptr, PEM_STRING_X509, text.get(), nullptr, nullptr) ==
        1)
      entries_.push_back({.der = {reinterpret_cast<char*>(der), static_cast<std::size_t>(size)}});
    OPENSSL_free(der);
  }
  ERR_clear_error();
}

bool TrustedAuthorities::add_to(X509_STORE& store, std::string_view name) {
  bool has_found = false;
  for (Entry& entry : entries_) {
    if (!has_text(entry.der, name)) continue;
    has_found = true;
    if (std::exchange(entry.is_in_store, true)) continue;
    const auto* bytes = reinterpret_cast<const unsigned char*>(entry.der.data());
    if (const Owned<X509> parsed{d2i_X509(nullptr, &bytes, static_cast<long>(entry.der.size()))})
      X509_STORE_add_cert(&store, parsed.get());
  }
  ERR_clear_error();
  return has_found;
}

int TrustedAuthorities::verify(X509_STORE_CTX& verification) {
  X509_STORE& store = *X509_STORE_CTX_get0_store(&verification);
  const STACK_OF(X509)* presented = X509_STORE_CTX_get0_untrusted(&verification);
  bool has_found = false;
  for (int at = 0; at < sk_X509_num(presented); ++at) {
    const unsigned char* name = nullptr;
    std::size_t size = 0;
    if (X509_NAME_get0_der(X509_get_issuer_name(sk_X509_value(presented, at)), &name, &size) == 1)
      has_found |= add_to(store, {reinterpret_cast<const char*>(name), size});
  }
  // A name can be written in more ways than one.
  if (!has_found) add_to(store, "");
  return X509_verify_cert(&verification);
}

}  // namespace vaultc::inspector
