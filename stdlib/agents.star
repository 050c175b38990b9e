# What each coding agent needs for itself: its state, its key and its model's hosts. `vaultc agent`
# calls the function of the agent that it runs. Add to it with rules that have `when = [NAME]`.
#
# For each agent:
#   state      where it keeps its settings, history and login
#   caches     what it writes that holds nothing private
#   protected  what it must write among the files that the base profile hides or makes read-only
#   shared     what its commands and file tools use in its state, such as skills and plans
#   keys       the variables that it logs in with
#   hosts      those of its model and of its login, on port 443
_AGENTS = {
    "claude": {
        "state": "~/.claude ~/.claude.json $CLAUDE_CONFIG_DIR/.claude.json",
        "caches": "~/.cache/claude ~/.cache/claude-cli-nodejs ~/.local/state/claude",
        "protected": "~/.claude/.credentials.json",
        "shared": """~/.claude/CLAUDE.md ~/.claude/agents ~/.claude/commands ~/.claude/plans
            ~/.claude/plugins ~/.claude/projects ~/.claude/rules ~/.claude/skills""",
        "keys": "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN",
        "hosts": "api.anthropic.com mcp-proxy.anthropic.com claude.ai platform.claude.com console.anthropic.com",
    },
    "codex": {
        "state": "~/.codex",
        "caches": "",
        "protected": "~/.codex/auth.json ~/.codex/.credentials.json ~/.codex/config.toml",
        "shared": "~/.codex/AGENTS.md ~/.codex/memories ~/.codex/plugins ~/.codex/skills",
        "keys": "OPENAI_API_KEY CODEX_API_KEY CODEX_ACCESS_TOKEN",
        "hosts": "api.openai.com auth.openai.com chatgpt.com",
    },
    "gemini": {
        "state": "~/.gemini",
        "caches": "",
        "protected": "~/.gemini/oauth_creds.json ~/.gemini/mcp-oauth-tokens.json ~/.gemini/.env",
        "shared": "~/.gemini/GEMINI.md ~/.gemini/extensions ~/.gemini/skills ~/.gemini/tmp",
        "keys": "GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_CLOUD_ACCESS_TOKEN",
        "hosts": """generativelanguage.googleapis.com cloudcode-pa.googleapis.com
            aiplatform.googleapis.com oauth2.googleapis.com""",
    },
    "opencode": {
        "state": "~/.config/opencode ~/.local/share/opencode ~/.local/state/opencode",
        "caches": "~/.cache/opencode",
        "protected": "~/.local/share/opencode/auth.json ~/.local/share/opencode/mcp-auth.json",
        "shared": """~/.config/opencode/AGENTS.md ~/.config/opencode/skills
            ~/.local/share/opencode/plans ~/.local/share/opencode/tool-output""",
        "keys": """OPENCODE_API_KEY OPENCODE_AUTH_CONTENT OPENCODE_CONFIG_CONTENT ANTHROPIC_API_KEY
            OPENAI_API_KEY GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY OPENROUTER_API_KEY""",
        "hosts": """opencode.ai models.dev api.anthropic.com api.openai.com auth.openai.com chatgpt.com
            generativelanguage.googleapis.com openrouter.ai api.githubcopilot.com""",
    },
    "copilot": {
        "state": "~/.copilot",
        "caches": "~/.cache/copilot",
        "protected": "~/.copilot/config.json ~/.copilot/mcp-oauth-config",
        "shared": """~/.copilot/copilot-instructions.md ~/.copilot/installed-plugins
            ~/.copilot/session-state ~/.copilot/skills""",
        "keys": """COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN COPILOT_PROVIDER_API_KEY
            COPILOT_PROVIDER_BEARER_TOKEN COPILOT_PROVIDER_HEADERS""",
        "hosts": "*.githubcopilot.com api.github.com",
    },
}

_OWN = "This is the agent's own, and may hold its login. Ask the user."

def _grant(name):
    agent = _AGENTS[name]
    for path in " ".join([agent["state"], agent["caches"], agent["protected"]]).split():
        path_rule(path, when = [name])
    for key in agent["keys"].split():
        env_rule(key, when = [name])
    for host in agent["hosts"].split():
        network_rule(host, "https", when = [name])

def claude():
    """For Claude Code."""
    _grant("claude")

def codex():
    """For Codex."""
    _grant("codex")

def gemini():
    """For Gemini CLI."""
    _grant("gemini")

def opencode():
    """For OpenCode."""
    _grant("opencode")

def copilot():
    """For Copilot CLI."""
    _grant("copilot")

def stand_in_for_key(name, key = None, host = None, **source):
    """Gives the agent `name` a stand-in in the variable `key`, which only `host` gets the real key for.

    Both are by default the agent's first. The key comes from that variable, or from a `source` as
    `credential_rule` takes it.
    """
    agent = _AGENTS[name]
    key = key or agent["keys"].split()[0]
    credential_rule(host or agent["hosts"].split()[0], name = key, when = [name], **(source or {"from_env": key}))

def keep_from_commands(name, but = []):
    """Hides the state and keys of the agent `name`, except its skills and plans, and `but`."""
    agent = _AGENTS[name]
    state = agent["state"].split()
    backups = [path + ".*" for path in state if path.endswith(".json")]
    for path in state + backups:
        path_rule(path, ["read", "write", "execute", "connect"], "forbidden", _OWN, unless = agent["shared"].split() + but)
    for key in agent["keys"].split():
        env_rule(key, "forbidden", _OWN)
