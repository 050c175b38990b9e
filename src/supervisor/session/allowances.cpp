#include "supervisor/session/allowances.hpp"

#include <unistd.h>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "host/files.hpp"
#include "supervisor/session/sockets.hpp"

namespace vaultc::supervisor {
namespace {

constexpr int format_version = 1;
constexpr std::size_t most_allowances = 1000;
constexpr std::string_view kind_names[] = {"host", "read", "write", "publish"};

std::string file_beside(const std::string& socket) { return socket + ".allowed"; }

std::vector<Allowance> read_allowances(const std::string& file) {
  // Inside a sandbox the folder is closed, and nothing is widened.
  if (::access(file.c_str(), R_OK) != 0) return {};
  const std::optional<std::string> text = host::read_file_if_present(file);
  if (!text) return {};
  const Json root = parse_json(*text, file);
  if (!root.is_object() || root.value("version", 0) != format_version)
    throw file_error(file, ErrorCode::session, "another version of vaultc widened this session",
                     "end it with `vaultc session end`");
  std::vector<Allowance> allowances;
  for (const Json& entry : root.at("allowances")) {
    if (const auto kind = allowance_kind_named(entry.at("kind").get<std::string>()))
      allowances.push_back({.kind = *kind, .subject = entry.at("subject")});
  }
  return allowances;
}

}  // namespace

std::string Allowance::text() const {
  return format_text("--{} {}", name_of(kind), shell_quote(subject));
}

std::string_view name_of(Allowance::Kind kind) { return kind_names[static_cast<int>(kind)]; }

std::optional<Allowance::Kind> allowance_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kind_names, name);
  if (found == std::end(kind_names)) return std::nullopt;
  return static_cast<Allowance::Kind>(found - kind_names);
}

std::vector<Allowance> allowances_of(const SessionName& session, const std::string& home) {
  const std::string socket = socket_of(session, home);
  std::vector<Allowance> allowances = read_allowances(file_beside(socket));
  if (!allowances.empty() && !connect_to(socket)) return {};  // its keeper was killed
  return allowances;
}

void add_allowances(const SessionName& session, const std::string& home,
                    std::span<const Allowance> more) {
  const std::string file = file_beside(socket_of(session, home));
  const Descriptor lock = host::lock(sessions_folder(home));
  std::vector<Allowance> all = read_allowances(file);
  for (const Allowance& allowance : more) {
    if (!contains(all, allowance)) all.push_back(allowance);
  }
  if (all.size() > most_allowances)
    throw Error(ErrorCode::limit, "a session can be widened at most 1,000 times",
                "put the rules in the policy");
  Json entries = Json::array();
  for (const Allowance& allowance : all)
    entries.push_back({{"kind", name_of(allowance.kind)}, {"subject", allowance.subject}});
  host::replace_file(file, dump_json({{"version", format_version}, {"allowances", entries}}), 0600);
}

void forget_allowances(const std::string& socket) { unlink(file_beside(socket).c_str()); }

}  // namespace vaultc::supervisor
