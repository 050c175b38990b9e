#include "inspector/authority.hpp"

#include <openssl/pem.h>
#include <openssl/rand.h>

#include <set>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::inspector {
namespace {

constexpr long seconds_in_a_day = 24 * 60 * 60;
constexpr long days_of_validity = 365;
constexpr std::size_t issued_limit = 1000;  // `*.NAME` has any number of hosts

using Extensions = std::initializer_list<std::pair<int, std::string>>;

Owned<EVP_PKEY> new_key() { return own(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")); }

// A rule on the loopback holds however a client names it.
std::vector<std::string> spellings_of(const std::string& host) {
  if (access::is_localhost(host)) return {"localhost", "127.0.0.1", "::1"};
  return {host};
}

std::string alternative_names(const std::string& host) {
  std::vector<std::string> names = spellings_of(host);
  for (std::string& name : names) name.insert(0, access::Address::parse(name) ? "IP:" : "DNS:");
  return join(names, ",");
}

std::string name_constraints(std::span<const access::HostPattern> hosts) {
  // A kind of name that is not mentioned is not limited, so each has one that leads nowhere.
  std::set<std::string> permitted = {"DNS:invalid", "IP:0.0.0.0/255.255.255.255"};
  for (const access::HostPattern& host : hosts) {
    const bool is_address = host.kind == access::HostPattern::Kind::block;
    for (const std::string& name : spellings_of(is_address ? host.text() : host.name)) {
      const std::optional<access::Address> address = access::Address::parse(name);
      permitted.insert(!address ? "DNS:" + name
                       : address->is_v4()
                           ? "IP:" + name + "/255.255.255.255"
                           : "IP:" + name + "/ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff");
    }
  }
  std::string text = "critical";
  for (const std::string& name : permitted) text += ",permitted;" + name;
  return text;
}

// With no `issuer`, it signs itself.
Owned<X509> issue(std::string_view title, EVP_PKEY& key, X509* issuer, EVP_PKEY& issuers_key,
                  Extensions extensions) {
  Owned<X509> made = own(X509_new());
  if (issuer == nullptr) issuer = made.get();
  std::uint64_t serial = 0;
  require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
  // Clients find an authority by its name, and may know another launch's.
  const std::string name = format_text("{} {:016x}", title, serial);
  require(X509_set_version(made.get(), X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(made.get()), serial | 1) == 1 &&
          X509_gmtime_adj(X509_getm_notBefore(made.get()), -seconds_in_a_day) != nullptr &&
          X509_gmtime_adj(X509_getm_notAfter(made.get()), days_of_validity * seconds_in_a_day) !=
              nullptr &&
          X509_NAME_add_entry_by_NID(
              X509_get_subject_name(made.get()), NID_commonName, MBSTRING_ASC,
              reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
          X509_set_issuer_name(made.get(), X509_get_subject_name(issuer)) == 1 &&
          X509_set_pubkey(made.get(), &key) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, made.get(), nullptr, nullptr, 0);
  for (const auto& [kind, value] : extensions) {
    const Owned<X509_EXTENSION> extension =
        own(X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str()));
    require(X509_add_ext(made.get(), extension.get(), -1) == 1);
  }
  require(X509_sign(made.get(), &issuers_key, EVP_sha256()) > 0);
  return made;
}

}  // namespace

Authority::Authority(std::span<const access::HostPattern> hosts)
    : key_(new_key()),
      certificate_(issue("vaultc launch", *key_, nullptr, *key_,
                         {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                          {NID_key_usage, "critical,keyCertSign"},
                          {NID_subject_key_identifier, "hash"},
                          {NID_name_constraints, name_constraints(hosts)}})) {}

std::string Authority::certificate_text() const {
  const Owned<BIO> text = own(BIO_new(BIO_s_mem()));
  require(PEM_write_bio_X509(text.get(), certificate_.get()) == 1);
  char* start = nullptr;
  const long size = BIO_get_mem_data(text.get(), &start);
  return {start, static_cast<std::size_t>(size)};
}

void Authority::vouch_for(const std::string& host, SSL& connection) {
  if (!hosts_key_) hosts_key_ = new_key();
  if (issued_.size() >= issued_limit) issued_.clear();
  Owned<X509>& certificate = issued_[host];
  if (!certificate)
    certificate = issue("vaultc gateway", *hosts_key_, certificate_.get(), *key_,
                        {{NID_basic_constraints, "critical,CA:FALSE"},
                         {NID_key_usage, "critical,digitalSignature"},
                         {NID_ext_key_usage, "serverAuth"},
                         {NID_subject_key_identifier, "hash"},
                         {NID_authority_key_identifier, "keyid"},
                         {NID_subject_alt_name, alternative_names(host)}});
  require(SSL_use_certificate(&connection, certificate.get()) == 1 &&
          SSL_use_PrivateKey(&connection, hosts_key_.get()) == 1);
}

}  // namespace vaultc::inspector
