#include "load/trust.hpp"

#include <unistd.h>

#include <cerrno>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/path.hpp"
#include "base/strings_blob.hpp"
#include "host/files.hpp"

namespace vaultc::load {
namespace {

constexpr std::string_view record_header = "vaultc trust 1\n";

// The record names its project, so a clash of these names only ends a trust.
std::string record_path(const std::string& project, const std::string& home) {
  std::uint64_t fnv = 14695981039346656037U;
  for (const char byte : project) fnv = (fnv ^ static_cast<unsigned char>(byte)) * 1099511628211U;
  return child_path(home, format_text(".local/state/vault/trust/{:016x}", fnv));
}

}  // namespace

TrustedFiles read_trust(const std::string& project, const std::string& home) {
  const std::string path = record_path(project, home);
  const std::optional<std::string> record = host::read_file_if_present(path, std::size_t{64} << 20);
  if (!record) return {};
  const auto fields = record->starts_with(record_header)
                          ? unpack_strings(std::string_view(*record).substr(record_header.size()))
                          : std::nullopt;
  if (!fields || fields->size() % 2 == 0) {
    throw file_error(path, "bad-trust", "this trust record is damaged, or is from a newer vaultc",
                     "run `vaultc trust` again");
  }
  TrustedFiles files;
  for (std::size_t at = 1; at < fields->size() && fields->front() == project; at += 2)
    files[(*fields)[at]] = (*fields)[at + 1];
  return files;
}

void write_trust(const std::string& project, const std::string& home, const TrustedFiles& files) {
  std::vector<std::string> fields = {project};
  for (const auto& [name, content] : files) fields.insert(fields.end(), {name, content});
  const std::string path = record_path(project, home);
  host::make_folders(std::string(parent_path(path)), 0700);
  host::replace_file(path, std::string(record_header) + pack_strings(fields), 0600);
}

bool revoke_trust(const std::string& project, const std::string& home) {
  if (unlink(record_path(project, home).c_str()) == 0) return true;
  if (errno != ENOENT) throw_system_error("remove the trust record");
  return false;
}

}  // namespace vaultc::load
