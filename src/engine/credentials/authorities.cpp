#include "engine/credentials/authorities.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "host/files.hpp"

namespace vaultc::engine {
namespace {

// Debian's, Fedora's, SUSE's and Alpine's.
constexpr std::string_view system_bundles =
    "/etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem "
    "/etc/ssl/cert.pem";

// Each names a file that takes the place of a client's own list.
constexpr std::string_view bundle_variables =
    "SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO REQUESTS_CA_BUNDLE PIP_CERT CARGO_HTTP_CAINFO "
    "AWS_CA_BUNDLE";
// As those, but only where the user has set them.
constexpr std::string_view overriding_variables =
    "npm_config_cafile NPM_CONFIG_CAFILE NIX_SSL_CERT_FILE";
// This one adds to Node's list, and is read at each start, so it gets a short file of its own.
constexpr std::string_view node_variable = "NODE_EXTRA_CA_CERTS";

// Nothing else of the file: it may hold a private key too, and commands get to read the result.
std::string certificates_in(const std::string& path) {
  constexpr std::string_view begin = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view end = "-----END CERTIFICATE-----";
  std::string text;
  try {
    text = host::read_file_if_present(path).value_or("");
  } catch (const Error&) {
    return {};  // nobody is trusted on its account
  }
  std::string found;
  for (std::size_t at = 0; (at = text.find(begin, at)) != std::string::npos; at += begin.size()) {
    const std::size_t next_line_of_dashes = text.find("-----", at + begin.size());
    if (next_line_of_dashes != std::string::npos &&
        text.compare(next_line_of_dashes, end.size(), end) == 0)
      found.append(text, at, next_line_of_dashes + end.size() - at) += '\n';
  }
  return found;
}

// OpenSSL looks in a folder only for names such as "5ad8a5d6.0".
bool is_hashed_name(std::string_view name) {
  constexpr std::size_t hash_size = 8;
  return name.find('.') == hash_size && parse_number<unsigned>(name.substr(hash_size + 1));
}

void add_if_new(std::string& bundle, const std::string& certificates) {
  if (!has_text(bundle, certificates)) bundle += certificates;
}

}  // namespace

Authorities::Authorities(const compile::ProjectContext& context) : context_(context) {
  for (const std::string_view path : split_words(system_bundles)) {
    const host::Resolved found = host::resolve(*context.disk, std::string(path));
    if (found.kind != FileKind::file) continue;
    system_file_ = found.path;
    users_ = certificates_in(system_file_);
    break;
  }
  add_if_new(users_, named_by("SSL_CERT_FILE"));
  const std::string folders = context.variable("SSL_CERT_DIR").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    if (!is_absolute(folder)) continue;
    context.disk->list(std::string(folder), [&](const host::FolderEntry& entry) {
      if (is_hashed_name(entry.name))
        add_if_new(users_, certificates_in(child_path(folder, entry.name)));
    });
  }
}

std::string Authorities::named_by(std::string_view variable) const {
  const std::optional<std::string> path = context_.variable(variable);
  return path ? certificates_in(normal_path(*path, context_.working_folder)) : "";
}

void Authorities::make_clients_trust(const std::string& certificate, const plan::Plan& plan,
                                     recipe::Wishes& wishes) const {
  constexpr std::string_view bundle_name = "authorities.pem";
  constexpr std::string_view node_name = "node-authorities.pem";
  std::string bundle = users_;
  const auto redirect = [&](std::string_view variable) {
    add_if_new(bundle, named_by(variable));
    wishes.variables.emplace_back(variable, child_path(recipe::own_files_folder, bundle_name));
  };
  std::ranges::for_each(split_words(bundle_variables), redirect);
  for (const std::string_view variable : split_words(overriding_variables)) {
    if (context_.variable(variable)) redirect(variable);
  }
  bundle += certificate;
  wishes.temporary_files.push_back({.path = std::string(bundle_name), .content = bundle});
  // For clients that follow no variable, or whose variables were cleared.
  const access::AccessSet allowed =
      system_file_.empty() ? access::AccessSet{} : plan.files.allowed(system_file_);
  if (allowed.has(access::Access::read) && !allowed.has(access::Access::write))
    wishes.shown_files.push_back({.path = system_file_, .content = bundle});

  wishes.variables.emplace_back(node_variable, child_path(recipe::own_files_folder, node_name));
  wishes.temporary_files.push_back(
      {.path = std::string(node_name), .content = named_by(node_variable) + certificate});
}

}  // namespace vaultc::engine
