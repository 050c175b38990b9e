# The base profile, under every policy. An allow here is a grant; a restriction is a protection,
# which yields only to a rule that names the same thing. `compile` adds what depends on the launch:
# the workspace, its Git folders, the temporary folder and the policy's own files.

def _protect(paths, access, justification):
    for path in paths.split():
        path_rule(path, access, "forbidden", justification)

_protect(
    """~/.ssh ~/.gnupg ~/.aws ~/.azure ~/.kube ~/.docker/config.json ~/.netrc ~/.git-credentials
    ~/.npmrc ~/.pypirc ~/.pgpass ~/.vault-token ~/.password-store ~/.cargo/credentials
    ~/.cargo/credentials.toml ~/.terraform.d/credentials.tfrc.json ~/.gem/credentials
    ~/.config/gcloud ~/.config/gh/hosts.yml ~/.config/git/credentials ~/.config/op
    ~/.config/google-chrome ~/.config/chromium ~/.mozilla ~/.local/share/keyrings
    ~/.codex/auth.json ~/.claude/.credentials.json ~/.gemini/oauth_creds.json
    ~/Library/Keychains ~/Library/Cookies""",
    ["read", "write", "execute", "connect"],
    "This holds credentials. Ask the user to run what needs them.",
)

_protect(
    """.git/hooks .git/config .git/config.worktree .git/commondir .git/modules/**/hooks
    .git/modules/**/config .git/modules/**/commondir .git/worktrees/*/config.worktree
    ~/.gitconfig ~/.config/git""",
    "write",
    "Git runs what its hooks and config name, outside any sandbox. Ask the user to change them.",
)

_protect(
    """.claude/settings.json .claude/settings.local.json .claude/hooks .mcp.json .codex
    .gemini/settings.json .cursor/hooks.json .cursor/mcp.json .cursor/cli.json
    ~/.claude/settings.json ~/.claude/hooks ~/.claude.json ~/.codex/config.toml
    ~/.codex/hooks.json ~/.codex/rules ~/.gemini/settings.json ~/.cursor/hooks.json""",
    "write",
    "These settings decide what an agent may do. Ask the user to change them.",
)

_protect(
    "rules.star vault.toml .vault /etc/vault ~/.config/vault ~/.local/state/vault",
    "write",
    "This is part of the policy. Ask the user to change it.",
)

for device in "null zero full random urandom tty ptmx pts shm".split():
    path_rule("/dev/" + device, ["read", "write"])

# These ignore case.
for name in """*TOKEN *TOKEN_* *SECRET* *PASSWORD* *PASSWD* *PASSPHRASE* *CREDENTIAL* *_KEY *_KEY_ID
    *APIKEY* *API_KEY* *PRIVATE_KEY* *_PAT *_PASS *_AUTH *_DSN MYSQL_PWD DATABASE_URL""".split():
    env_rule(name, "forbidden", "This looks like a secret.")
