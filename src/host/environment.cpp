#include "host/environment.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

#include "base/diagnostic.hpp"
#include "base/path.hpp"
#include "host/disk.hpp"

namespace vaultc::host {

std::optional<std::string> variable(std::string_view name) {
  const char* value = std::getenv(std::string(name).c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::vector<std::string> environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::optional<std::string> Environment::value(std::string_view name) const {
  for (const std::string_view entry : entries) {
    if (!entry.starts_with(name) || !entry.substr(name.size()).starts_with('=')) continue;
    const std::string_view text = entry.substr(name.size() + 1);
    if (text.empty()) break;
    return std::string(text);
  }
  return std::nullopt;
}

void replace_environment(char** entries) { environ = entries; }

std::string current_folder() {
  std::array<char, PATH_MAX> path;
  if (getcwd(path.data(), path.size()) == nullptr) throw_system_error("find the current folder");
  return path.data();
}

std::string home_folder() { return Environment::of_process().home_folder(); }

std::string Environment::home_folder() const {
  const std::optional<std::string> home = value("HOME");
  if (!home || !is_absolute(*home)) {
    throw Error(ErrorCode::no_home, "HOME is not an absolute path, so `~` has no meaning",
                "set HOME, or pass --home DIR");
  }
  return normal_path(*home, "/");
}

std::string own_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return resolve(real_disk(), normal_path(path.data(), current_folder())).path;
#else
  return real_disk().link_target("/proc/self/exe");
#endif
}

}  // namespace vaultc::host
