#include "compile/moved_paths.hpp"

#include "base/text.hpp"

namespace vaultc::compile {
namespace {

enum class Names : std::uint8_t { folder, file, file_list };

struct PathVariable {
  std::string_view name;
  std::string_view usual;  // what it stands in for
  Names names = Names::folder;
  std::string_view secrets_inside;  // protected instead, where the folder itself is too wide
};

constexpr PathVariable path_variables[] = {
    {"XDG_CONFIG_HOME", "~/.config"},
    {"XDG_DATA_HOME", "~/.local/share"},
    {"XDG_STATE_HOME", "~/.local/state"},
    {"XDG_CACHE_HOME", "~/.cache"},

    {"CLAUDE_CONFIG_DIR", "~/.claude"},
    {"CODEX_HOME", "~/.codex"},
    {"COPILOT_HOME", "~/.copilot"},
    {"CURSOR_CONFIG_DIR", "~/.cursor"},
    {"OPENCODE_CONFIG_DIR", "~/.config/opencode"},
    {"OPENCODE_CONFIG", "~/.config/opencode/opencode.json", Names::file},
    {"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "~/.gemini/settings.json", Names::file},
    {"GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "~/.gemini/settings.json", Names::file},
    {"GEMINI_CLI_TRUSTED_FOLDERS_PATH", "~/.gemini/trustedFolders.json", Names::file},

    {"AWS_CONFIG_FILE", "~/.aws/config", Names::file},
    {"AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials", Names::file},
    {"AWS_WEB_IDENTITY_TOKEN_FILE", "~/.aws/credentials", Names::file},
    {"AZURE_CONFIG_DIR", "~/.azure", Names::folder,
     "msal_token_cache.json service_principal_entries.json"},
    {"CARGO_HOME", "~/.cargo"},
    {"CLOUDSDK_CONFIG", "~/.config/gcloud", Names::folder,
     "credentials.db access_tokens.db legacy_credentials application_default_credentials.json"},
    {"DOCKER_CONFIG", "~/.docker"},
    {"GH_CONFIG_DIR", "~/.config/gh"},
    {"GLAB_CONFIG_DIR", "~/.config/glab-cli"},
    {"GNUPGHOME", "~/.gnupg", Names::folder, "private-keys-v1.d secring.gpg"},
    {"GOOGLE_APPLICATION_CREDENTIALS", "~/.config/gcloud/credentials.json", Names::file},
    {"HF_HOME", "~/.cache/huggingface"},
    {"HF_TOKEN_PATH", "~/.cache/huggingface/token", Names::file},
    {"HISTFILE", "~/.bash_history", Names::file},
    {"KUBECONFIG", "~/.kube/config", Names::file_list},
    {"NETRC", "~/.netrc", Names::file},
    {"NPM_CONFIG_USERCONFIG", "~/.npmrc", Names::file},
    {"npm_config_userconfig", "~/.npmrc", Names::file},
    {"OP_CONFIG_DIR", "~/.config/op"},
    {"PASSWORD_STORE_DIR", "~/.password-store"},
    {"PGPASSFILE", "~/.pgpass", Names::file},
    {"POETRY_CONFIG_DIR", "~/.config/pypoetry"},
    {"RCLONE_CONFIG", "~/.config/rclone/rclone.conf", Names::file},
    {"REGISTRY_AUTH_FILE", "~/.config/containers/auth.json", Names::file},
    {"SOPS_AGE_KEY_FILE", "~/.config/sops/age/keys.txt", Names::file},
    {"UV_CREDENTIALS_DIR", "~/.local/share/uv/credentials", Names::folder, "credentials.toml"},
};

}  // namespace

bool is_too_wide_to_protect(const Site& site, std::string_view path) {
  for (const std::string* needed :
       {&site.home, &site.workspace, &site.working_folder, &site.temporary_folder}) {
    if (is_within(*needed, path)) return true;
  }
  const bool is_top_folder =
      parent_path(path) == "/" &&
      is_listed("bin etc lib lib64 opt run sbin sys usr var", base_name(path));
  const bool is_device = is_within(path, "/dev") && !is_within(parent_path(path), "/dev/shm");
  return is_top_folder || is_device || is_within(path, "/proc");
}

MovedPaths::MovedPaths(const Site& site) : site_(site) {
  if (!site.variable || site.platform == plan::Platform::windows) return;
  for (const PathVariable& variable : path_variables) {
    const std::optional<std::string> value = site.variable(variable.name);
    if (!value) continue;
    const char separator = variable.names == Names::file_list ? ':' : '\0';
    for (const std::string_view text : split(*value, separator)) {
      const std::string path = is_within(text, "~")
                                   ? normal_path("." + std::string(text.substr(1)), site.home)
                                   : normal_path(text, site.working_folder);
      const bool is_mistaken = variable.names != Names::folder &&
                               host::resolve(*site.disk, path).kind == FileKind::folder;
      if (!text.empty() && !is_mistaken)
        moves_.push_back(
            {.usual = variable.usual, .secrets_inside = variable.secrets_inside, .path = path});
    }
  }
  // This one stands in for the home folder, but only to Gemini CLI.
  if (const std::optional<std::string> home = site.variable("GEMINI_CLI_HOME"))
    moves_.push_back(
        {.usual = "~/.gemini", .path = normal_path(*home + "/.gemini", site.working_folder)});
}

bool MovedPaths::is_too_wide(const std::string& path) const {
  return is_too_wide_to_protect(site_, path) ||
         is_too_wide_to_protect(site_, host::resolve(*site_.disk, path).path);
}

std::vector<std::string> MovedPaths::other_places(std::string_view usual) const {
  std::vector<std::string> places;
  for (const Move& move : moves_) {
    const bool moves_whole = is_within(usual, move.usual);
    const bool moves_part = is_within(move.usual, usual);
    if (!moves_whole && !moves_part) continue;
    const std::string_view rest = moves_whole ? usual.substr(move.usual.size()) : "";
    const std::string place = normal_path("." + std::string(rest), move.path);
    if (!is_too_wide(place)) {
      places.push_back(place);
      continue;
    }
    for (const std::string_view name : split_words(move.secrets_inside))
      places.push_back(child_path(place, name));
  }
  return places;
}

}  // namespace vaultc::compile
