# Files that agents rightly edit, but that something outside the sandbox runs later: skills, editor
# tasks and `.envrc`. The supervisor reports a change to one.

LATER_FILES = """**/.envrc
    .agents/skills .claude/agents .claude/commands .claude/skills .cursor/commands .cursor/skills
    .gemini/commands .gemini/skills .github/skills
    .opencode/command .opencode/commands .opencode/skill .opencode/skills
    .devcontainer .idea/runConfigurations
    .vscode/launch.json .vscode/mcp.json .vscode/settings.json .vscode/tasks.json
    .zed/settings.json .zed/tasks.json""".split()
