# The base profile, under every policy. An allow here is a grant; a restriction is a protection,
# which yields only to a rule that names the same thing. `compile` adds what depends on the launch:
# the workspace, its Git folders, the temporary folder, the policy's own files, what Git's config
# names, and the places that variables such as XDG_CONFIG_HOME move these to.

_HIDDEN = ["read", "write", "execute", "connect"]

def _protect(paths, access, justification, unless = []):
    for path in paths.split():
        path_rule(path, access, "forbidden", justification, unless = unless)

_protect(
    """~/.ssh ~/.gnupg ~/.aws ~/.azure ~/.kube ~/.docker/config.json ~/.netrc ~/.git-credentials
    ~/.npmrc ~/.pypirc ~/.pgpass ~/.vault-token ~/.password-store ~/.cargo/credentials
    ~/.cargo/credentials.toml ~/.terraform.d/credentials.tfrc.json ~/.gem/credentials
    ~/.config/gcloud ~/.config/gh/hosts.yml ~/.config/git/credentials ~/.config/op
    ~/.config/google-chrome ~/.config/chromium ~/.mozilla ~/.local/share/keyrings
    ~/.cache/huggingface/token ~/.cache/huggingface/stored_tokens ~/.huggingface/token
    ~/.config/containers/auth.json $XDG_RUNTIME_DIR/containers/auth.json ~/.config/sops/age
    ~/.config/rclone/rclone.conf ~/.rclone.conf ~/.config/glab-cli/config.yml
    ~/.config/pypoetry/auth.toml ~/.local/share/uv/credentials
    ~/.codex/auth.json ~/.codex/.credentials.json ~/.claude/.credentials.json
    ~/.gemini/oauth_creds.json ~/.gemini/mcp-oauth-tokens.json ~/.gemini/.env
    ~/.config/cursor/auth.json ~/.local/share/opencode/auth.json
    ~/.local/share/opencode/mcp-auth.json ~/.copilot/config.json ~/.copilot/mcp-oauth-config
    ~/.config/github-copilot ~/Library/Keychains ~/Library/Cookies""",
    _HIDDEN,
    "This holds credentials. Ask the user to run what needs them.",
)

for path in ["sops/age", "glab-cli/config.yml", "pypoetry/auth.toml"]:
    path_rule("~/Library/Application Support/" + path, _HIDDEN, "forbidden", "This holds credentials.")

_protect(
    """~/.bash_history ~/.zsh_history $ZDOTDIR/.zsh_history ~/.zhistory ~/.histfile ~/.sh_history
    ~/.ash_history ~/.history ~/.local/share/fish/fish_history ~/.python_history
    ~/.node_repl_history ~/.psql_history ~/.mysql_history ~/.zsh_sessions""",
    _HIDDEN,
    "What was typed at a prompt often holds secrets.",
)

_GIT_RUNS = "Git runs what its hooks and config name, outside any sandbox. Ask the user to change them."

_protect(
    """.git/hooks .git/config .git/config.worktree .git/commondir .git/worktrees/*/config.worktree
    ~/.gitconfig ~/.config/git""",
    "write",
    _GIT_RUNS,
)

# These stand for the submodules to come. `compile` finds those that exist by what they hold.
_protect(
    """.git/modules/**/hooks .git/modules/**/config .git/modules/**/config.worktree
    .git/modules/**/commondir""",
    "write",
    _GIT_RUNS,
    unless = [".git/modules/*/**/refs", ".git/modules/**/worktrees/*/commondir"],
)

_protect(
    """.claude/settings.json .claude/settings.local.json .claude/hooks .mcp.json
    ~/.claude/settings.json ~/.claude/settings.local.json ~/.claude/hooks ~/.claude/plugins
    ~/.claude.json $CLAUDE_CONFIG_DIR/.claude.json

    .codex ~/.codex/config.toml ~/.codex/hooks.json ~/.codex/hooks ~/.codex/rules ~/.codex/plugins

    .gemini/settings.json .gemini/hooks .gemini/policies .gemini/extensions
    ~/.gemini/settings.json ~/.gemini/hooks ~/.gemini/policies ~/.gemini/extensions
    ~/.gemini/trustedFolders.json ~/.gemini/trusted_hooks.json

    .cursor/hooks.json .cursor/hooks .cursor/mcp.json .cursor/cli.json .cursor/sandbox.json
    ~/.cursor/hooks.json ~/.cursor/hooks ~/.cursor/mcp.json ~/.cursor/cli-config.json
    ~/.cursor/sandbox.json ~/.cursor/permissions.json ~/.cursor/plugins
    ~/.config/cursor/cli-config.json

    opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc
    .opencode/package.json .opencode/plugin .opencode/plugins .opencode/tool .opencode/tools
    ~/.config/opencode/opencode.json ~/.config/opencode/opencode.jsonc
    ~/.config/opencode/config.json ~/.config/opencode/plugin ~/.config/opencode/plugins
    ~/.config/opencode/tool ~/.config/opencode/tools

    .github/hooks .github/mcp.json .github/lsp.json .github/extensions
    .github/copilot/settings.json .github/copilot/settings.local.json
    ~/.copilot/settings.json ~/.copilot/hooks ~/.copilot/mcp-config.json ~/.copilot/lsp-config.json
    ~/.copilot/permissions-config.json ~/.copilot/installed-plugins ~/.copilot/extensions""",
    "write",
    "These settings decide what an agent may do. Ask the user to change them.",
)

_protect(
    "rules.star vault.toml .vault /etc/vault ~/.config/vault",
    "write",
    "This is part of the policy. Ask the user to change it.",
)

_protect("~/.local/state/vault", _HIDDEN, "This is vaultc's own record of trust and sessions.")

for device in "null zero full random urandom tty ptmx pts shm".split():
    path_rule("/dev/" + device, ["read", "write"])

# These ignore case.
for name in """*TOKEN *TOKEN_* *SECRET* *PASSWORD* *PASSWD* *PASSPHRASE* *CREDENTIAL* *_KEY *_KEY_ID
    *APIKEY* *API_KEY* *PRIVATE_KEY* *_PAT *_PASS *_AUTH *_DSN MYSQL_PWD DATABASE_URL
    SSHPASS *_AUTH_CONFIG OP_SESSION_* BW_SESSION *_JWT *_WEBHOOK_URL *_CONNECTION_STRING""".split():
    env_rule(name, "forbidden", "This looks like a secret.")
