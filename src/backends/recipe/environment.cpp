#include "backends/recipe/environment.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::recipe {
namespace {

// "NAME=value" entries, in the order that they came in.
class Entries {
 public:
  explicit Entries(std::vector<std::string> entries) : entries_(std::move(entries)) {}

  std::string get(std::string_view name) const {
    const auto found =
        std::ranges::find_if(entries_, [&](std::string_view entry) { return sets(entry, name); });
    return found == entries_.end() ? "" : found->substr(name.size() + 1);
  }

  void set(std::string_view name, std::string_view value) {
    std::erase_if(entries_, [&](std::string_view entry) { return sets(entry, name); });
    entries_.push_back(format_text("{}={}", name, value));
  }

  std::vector<std::string> release() && { return std::move(entries_); }

 private:
  static bool sets(std::string_view entry, std::string_view name) {
    return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
  }

  std::vector<std::string> entries_;
};

bool names_a_proxy(std::string_view entry) {
  return is_listed("http_proxy https_proxy all_proxy no_proxy",
                   ascii_lower(entry.substr(0, entry.find('='))));
}

void set_temporary_folder(Entries& entries, const plan::Plan& plan) {
  const std::string given = entries.get("TMPDIR");
  const bool is_the_same = (given.empty() ? "/tmp" : given) == plan.temporary_folder;
  const bool is_in_workspace =
      is_absolute(given) && is_within(normal_path(given, "/"), plan.workspace);
  if (!is_the_same && !(is_in_workspace && !plan.read_only_rule))
    entries.set("TMPDIR", plan.temporary_folder);
}

void set_proxy(Entries& entries, const plan::Plan& plan, std::uint16_t port) {
  for (const std::string_view name :
       split_words("http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY"))
    entries.set(name, format_text("http://127.0.0.1:{}", port));
  if (plan.hosts.may_permit("localhost")) return;
  for (const std::string_view name : {"no_proxy", "NO_PROXY"})
    entries.set(name, "localhost,127.0.0.1,::1");
}

// Apple's tools, zsh and Java take no notice of TMPDIR, nor Java of the proxy variables.
void set_for_macos(Entries& entries, const plan::Plan& plan, std::optional<std::uint16_t> proxy) {
  for (const std::string_view name : {"xcrun_db", "CLANG_MODULE_CACHE_PATH", "TMPPREFIX"})
    entries.set(name, child_path(plan.temporary_folder, name));
  std::string java =
      entries.get("JAVA_TOOL_OPTIONS") + " -Djava.io.tmpdir=" + plan.temporary_folder;
  if (proxy)
    java += format_text(
        " -Djava.net.preferIPv4Stack=true -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={0} "
        "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={0}",
        *proxy);
  entries.set("JAVA_TOOL_OPTIONS", trim(java));
}

// After any that the user gave in the same way.
void add_git_setting(Entries& entries, std::string_view key, std::string_view value) {
  const unsigned count = parse_number<unsigned>(entries.get("GIT_CONFIG_COUNT")).value_or(0);
  entries.set(format_text("GIT_CONFIG_KEY_{}", count), key);
  entries.set(format_text("GIT_CONFIG_VALUE_{}", count), value);
  entries.set("GIT_CONFIG_COUNT", std::to_string(count + 1));
}

}  // namespace

std::vector<std::string> command_environment(
    const plan::Plan& plan, std::vector<std::string> own, std::optional<std::uint16_t> proxy,
    std::span<const std::pair<std::string, std::string>> git_settings) {
  // The user's proxy is out of reach; the gateway uses it instead.
  std::erase_if(own, names_a_proxy);
  Entries entries(plan.variables.filter(std::move(own)));
  set_temporary_folder(entries, plan);
  if (proxy) set_proxy(entries, plan, *proxy);
  if (plan.platform == plan::Platform::macos) set_for_macos(entries, plan, proxy);
  for (const auto& [key, value] : git_settings) add_git_setting(entries, key, value);
  return std::move(entries).release();
}

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value) {
  Entries entries(std::move(environment));
  entries.set(name, value);
  environment = std::move(entries).release();
}

}  // namespace vaultc::recipe
