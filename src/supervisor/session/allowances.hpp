#pragma once

// What `vaultc allow` has added to a session. It is kept in a file beside the session's socket, so
// that a command of a session with none pays one failed `open`. The file counts only while the
// keeper lives, and each new keeper starts without it.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "supervisor/session/talk.hpp"

namespace vaultc::supervisor {

struct Allowance {
  enum class Kind : std::uint8_t { host, read, write, publish };

  Kind kind = Kind::host;
  std::string subject;  // HOST:PORT, a real path, or a port

  // As arguments of `vaultc allow`, quoted for a shell.
  std::string text() const;

  bool operator==(const Allowance&) const = default;
};

// That of its option, without the dashes.
std::string_view name_of(Allowance::Kind kind);
std::optional<Allowance::Kind> allowance_kind_named(std::string_view name);

std::vector<Allowance> allowances_of(const SessionName& session, const std::string& home);
// The caller is connected to the session. Throws past the limit on their number.
void add_allowances(const SessionName& session, const std::string& home,
                    std::span<const Allowance> more);
void forget_allowances(const std::string& socket);

}  // namespace vaultc::supervisor
