#include "host/ssh_config.hpp"

#include <glob.h>
#include <unistd.h>

#include <span>
#include <vector>

#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::host {
namespace {

constexpr std::size_t most_ssh_settings = 64;

std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t matches{};
  if (glob(pattern.c_str(), 0, nullptr, &matches) != 0) return {};
  std::vector<std::string> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  return paths;
}

std::vector<std::string> included_by(std::string_view text, std::string_view folder) {
  std::vector<std::string> paths;
  for (const std::string_view line : split(text, '\n')) {
    if (!ascii_lower(trim(line)).starts_with("include")) continue;
    const std::string plain = replace_all(replace_all(line, "\"", ""), "=", " ");
    const std::vector<std::string_view> words = split_words(plain);
    for (const std::string_view pattern : std::span(words).subspan(1))
      std::ranges::move(paths_matching(normal_path(pattern, folder)), std::back_inserter(paths));
  }
  return paths;
}

std::string read_if_permitted(const Resolved& file) {
  if (file.kind != FileKind::file || access(file.path.c_str(), R_OK) != 0) return {};
  return read_file_if_present(file.path).value_or("");
}

}  // namespace

std::map<std::string, std::string> included_ssh_settings(const std::string& config) {
  const std::string_view folder = parent_path(config);
  std::map<std::string, std::string> settings;
  std::vector<std::string> pending = included_by(read_if_permitted(locate(config)), folder);
  while (!pending.empty() && settings.size() < most_ssh_settings) {
    const Resolved file = locate(pending.back());
    pending.pop_back();
    if (file.kind != FileKind::file || access(file.path.c_str(), R_OK) != 0) continue;
    const auto [entry, is_new] = settings.emplace(file.path, read_if_permitted(file));
    if (is_new) std::ranges::move(included_by(entry->second, folder), std::back_inserter(pending));
  }
  return settings;
}

}  // namespace vaultc::host
