#include "engine/advice/path_kinds.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"
#include "lint/start_up_files.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {
namespace {

bool matches_one_of(std::string_view globs, std::string_view text) {
  return std::ranges::any_of(split_words(globs),
                             [&](std::string_view glob) { return glob_matches(glob, text); });
}

bool is_within_one_of(std::string_view folders, std::string_view path) {
  return std::ranges::any_of(split_words(folders),
                             [&](std::string_view folder) { return is_within(path, folder); });
}

}  // namespace

bool is_passing_name(std::string_view name) {
  return matches_one_of(
      "*.lock *.lck lock .lock *.pid *.tmp *.temp *.tmp[.-]* tmp.* tmp???????? .tmp* sed?????? "
      "*.sw[a-px] *~ .#* *.part *-journal *-wal *-shm *[0-9][0-9][0-9][0-9]*",
      ascii_lower(name));
}

bool is_optional_service(std::string_view socket) {
  return matches_one_of(
      "/dev/log */run/*syslog* */run/nscd/* */run/systemd/* */run/dbus/* */run/avahi-daemon/* "
      "*/run/nslcd/* */run/samba/* */run/uuidd/* */run/.heim_org* /var/lib/sss/* /run/user/*/bus "
      "/run/user/*/systemd/* /run/user/*/pulse/* /run/user/*/pipewire-* /run/user/*/at-spi/* "
      "/run/user/*/gvfsd/*",
      socket);
}

bool is_optional_file(std::string_view path) {
  return matches_one_of(
             ".*_history .*_history[.-]* .*_history_* .histfile .lesshs* .viminf* .wget-hsts "
             "_update-notifier-last-checked .zcompdump* trustdb.gpg",
             base_name(path)) ||
         matches_one_of(
             "*/__pycache__/ */__pycache__/* */.npm/_logs/* */go/telemetry/* */.pki/* "
             "*/.local/share/pki/* */cache/fontconfig/* */.cache/fontconfig/* */.fontconfig/* "
             "/usr/*/fonts/* */mesa_shader_cache*/* */dconf/* */Crash?Reports/* "
             "*/.config/chromium/ */.config/google-chrome/ /usr/lib/chromium/extensions/ "
             "*/.cache/pip/selfcheck/* */.cargo/.global-cache* /sys/kernel/*tracing/*",
             std::string(path) + "/");
}

std::string literal_pattern(std::string_view path) {
  const bool looks_special = path.starts_with('~') || path.starts_with('$');
  std::string text = (looks_special ? "./" : "") + std::string(path);
  if (!has_wildcard(text)) return text;
  // A backslash escapes only from the first name that has a wildcard.
  const std::size_t start = text.rfind('/', text.find_first_of("*?[")) + 1;
  return text.substr(0, start) + glob_escape(text.substr(start));
}

bool guards_the_policy(const access::RuleInfo& rule) {
  return rule.justification == policy::own_files_justification;
}

PathKinds::PathKinds(const plan::Plan& plan, const host::Environment& environment)
    : home_(plan.home), workspace_(plan.workspace) {
  for (const char* name :
       {".config", ".cache", ".local", ".local/share", ".local/state", ".local/lib", ".cargo",
        ".gradle", ".m2", ".bun", ".deno", "Library/Caches", "Library/Application Support"})
    tool_homes_.push_back(child_path(home_, name));
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
                           "XDG_RUNTIME_DIR"}) {
    const std::string folder = environment.value(name).value_or("");
    if (is_absolute(folder)) tool_homes_.push_back(normal_path(folder, "/"));
  }
}

bool PathKinds::is_wide(std::string_view path) const {
  const auto holds = [&](const std::string& folder) { return is_within(folder, path); };
  return holds(home_) || holds(workspace_) || std::ranges::any_of(tool_homes_, holds) ||
         parent_path(path) == "/" || path == "/var/tmp";
}

bool PathKinds::is_the_systems(std::string_view path) const {
  const auto is_around = [&](const std::string& folder) {
    return folder != "/" && is_within(path, folder);
  };
  if (is_around(home_) || is_around(workspace_) || std::ranges::any_of(tool_homes_, is_around) ||
      is_within(path, "/var/tmp"))
    return false;
  return parent_path(path) == "/" ||
         is_within_one_of(
             "/usr /etc /bin /sbin /lib /lib32 /lib64 /boot /dev /proc /sys /run /var /opt /nix "
             "/snap",
             path);
}

bool PathKinds::runs_later(std::string_view path) const {
  return is_within(path, home_) &&
         is_within_one_of(lint::start_up_files, path.substr(home_.size()));
}

std::string PathKinds::lasting_folder(const std::string& path) const {
  std::string_view top = path;
  std::string_view lasting = parent_path(path);
  while (!is_wide(parent_path(top))) {
    top = parent_path(top);
    if (is_passing_name(base_name(top)) && !is_wide(parent_path(top))) lasting = parent_path(top);
  }
  // A tool lays out its own folder as it likes.
  const bool is_a_tools = contains(tool_homes_, parent_path(top)) ||
                          (parent_path(top) == home_ && base_name(top).starts_with('.'));
  return std::string(top == path || is_a_tools ? top : lasting);
}

}  // namespace vaultc::engine
