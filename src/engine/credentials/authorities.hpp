#pragma once

// Whom the gateway trusts to vouch for a host, and how a command's clients come to trust the
// gateway.

#include <string>

#include "backends/recipe/recipe.hpp"
#include "compile/project_context.hpp"

namespace vaultc::engine {

class Authorities {
 public:
  explicit Authorities(const compile::ProjectContext& context);

  // The system's, and those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, as PEM.
  const std::string& users() const { return users_; }
  // Each client keeps what it trusted before.
  void make_clients_trust(const std::string& certificate, const plan::Plan& plan,
                          recipe::Wishes& wishes) const;

 private:
  std::string named_by(std::string_view variable) const;

  const compile::ProjectContext& context_;
  std::string system_file_;  // its real path; empty if there is none
  std::string users_;
};

}  // namespace vaultc::engine
