#include "compile/moved_paths.hpp"

#include "base/text.hpp"

namespace vaultc::compile {
namespace {

enum class Names : std::uint8_t { folder, file, file_list, cache, cache_list };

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

    {"BUN_INSTALL", "~/.bun", Names::cache},
    {"BUN_INSTALL_CACHE_DIR", "~/.bun/install/cache", Names::cache},
    {"CCACHE_DIR", "~/.cache/ccache", Names::cache},
    {"CONAN_HOME", "~/.conan2", Names::cache},
    {"COREPACK_HOME", "~/.cache/node/corepack", Names::cache},
    {"DENO_DIR", "~/.cache/deno", Names::cache},
    {"GOCACHE", "~/.cache/go-build", Names::cache},
    {"GOMODCACHE", "~/go/pkg/mod", Names::cache},
    {"GOPATH", "~/go", Names::cache_list},
    {"GRADLE_USER_HOME", "~/.gradle", Names::cache},
    {"MISE_CACHE_DIR", "~/.cache/mise", Names::cache},
    {"NPM_CONFIG_CACHE", "~/.npm", Names::cache},
    {"npm_config_cache", "~/.npm", Names::cache},
    {"npm_config_store_dir", "~/.local/share/pnpm/store", Names::cache},
    {"PIP_CACHE_DIR", "~/.cache/pip", Names::cache},
    {"PIP_CONFIG_FILE", "~/.config/pip/pip.conf", Names::file},
    {"PNPM_HOME", "~/.local/share/pnpm", Names::cache},
    {"POETRY_CACHE_DIR", "~/.cache/pypoetry", Names::cache},
    {"PRE_COMMIT_HOME", "~/.cache/pre-commit", Names::cache},
    {"RUSTUP_HOME", "~/.rustup", Names::cache},
    {"UV_CACHE_DIR", "~/.cache/uv", Names::cache},
    {"YARN_CACHE_FOLDER", "~/.cache/yarn", Names::cache},
    {"YARN_GLOBAL_FOLDER", "~/.yarn/berry", Names::cache},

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

// Where macOS's tools keep what others keep in the first of each pair.
constexpr std::pair<std::string_view, std::string_view> macos_places[] = {
    {"~/.cache", "Library/Caches"},
    {"~/.cache/yarn", "Library/Caches/Yarn"},
    {"~/.local/share/pnpm", "Library/pnpm"},
    {"~/.config/pip", "Library/Application Support/pip"},
    {"~/.config/go", "Library/Application Support/go"}};

}  // namespace

bool is_too_wide_to_protect(const ProjectContext& context, std::string_view path) {
  for (const std::string* needed :
       {&context.home, &context.workspace, &context.working_folder, &context.temporary_folder}) {
    if (is_within(*needed, path)) return true;
  }
  const bool is_top_folder =
      parent_path(path) == "/" &&
      is_listed("bin etc lib lib64 opt run sbin sys usr var", base_name(path));
  const bool is_device = is_within(path, "/dev") && !is_within(parent_path(path), "/dev/shm");
  return is_top_folder || is_device || is_within(path, "/proc");
}

MovedPaths::MovedPaths(const ProjectContext& context) : context_(context) {
  if (!context.variable || context.platform == plan::Platform::windows) return;
  for (const PathVariable& variable : path_variables) {
    const std::optional<std::string> value = context.variable(variable.name);
    if (!value) continue;
    const bool is_list = variable.names == Names::file_list || variable.names == Names::cache_list;
    const bool is_cache = variable.names == Names::cache || variable.names == Names::cache_list;
    const char separator = is_list ? ':' : '\0';
    for (const std::string_view text : split(*value, separator)) {
      const std::string path = is_within(text, "~")
                                   ? normal_path("." + std::string(text.substr(1)), context.home)
                                   : normal_path(text, context.working_folder);
      const bool is_mistaken = variable.names != Names::folder && !is_cache &&
                               host::resolve(*context.disk, path).kind == FileKind::folder;
      if (!text.empty() && !is_mistaken)
        moves_.push_back({.usual = variable.usual,
                          .secrets_inside = variable.secrets_inside,
                          .path = path,
                          .is_cache = is_cache});
    }
  }
  // This one stands in for the home folder, but only to Gemini CLI.
  if (const std::optional<std::string> home = context.variable("GEMINI_CLI_HOME"))
    moves_.push_back(
        {.usual = "~/.gemini", .path = normal_path(*home + "/.gemini", context.working_folder)});
}

bool MovedPaths::is_too_wide(const std::string& path) const {
  return is_too_wide_to_protect(context_, path) ||
         is_too_wide_to_protect(context_, host::resolve(*context_.disk, path).path);
}

std::vector<std::string> MovedPaths::other_places(std::string_view usual) const {
  std::vector<std::string> places;
  for (const Move& move : moves_) {
    const bool moves_whole = is_within(usual, move.usual);
    const bool moves_part = is_within(move.usual, usual);
    if (move.is_cache || (!moves_whole && !moves_part)) continue;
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

std::vector<std::string> MovedPaths::other_places_to_grant(std::string_view usual) const {
  std::vector<std::string> places;
  const auto add_if_moved = [&](std::string_view from, const std::string& to, bool is_cache) {
    const bool moves_whole = is_within(usual, from);
    if (!moves_whole && !(is_cache && is_within(from, usual))) return;
    const std::string_view rest = moves_whole ? usual.substr(from.size()) : "";
    std::string place = normal_path("." + std::string(rest), to);
    if (!is_too_wide(place)) places.push_back(std::move(place));
  };
  for (const Move& move : moves_) add_if_moved(move.usual, move.path, move.is_cache);
  if (context_.platform == plan::Platform::macos) {
    for (const auto& [from, to] : macos_places)
      add_if_moved(from, child_path(context_.home, to), false);
  }
  return places;
}

}  // namespace vaultc::compile
