# Ready starting points. No later rule can loosen a restriction, so each posture takes `unless`:
# patterns that its restrictions on commands do not cover.
load("@std//git.star", "git_destructive", "git_read_only")
load("@std//private/later.star", "LATER_FILES")
load("@std//private/packages.star", "GIT_REACHING", "MANAGERS", "SCRATCH", "grant")
load("@std//unix.star", "unix_destructive", "unix_read_only")

def _package_managers(caches):
    fetching = [when for name in MANAGERS for when in grant(name, caches = caches)]
    for when in fetching + GIT_REACHING:
        network_rule("*", None, "prompt", "Allow this host with network_rule() if it is yours.", when = when)
    for folder in SCRATCH.split() if caches else []:
        path_rule(folder, scratch = True)

def permissive(unless = [], caches = True):
    """Runs anything in the sandbox, and asks only about the destructive."""
    defaults(command = "allow")
    unix_destructive("prompt", unless)
    git_destructive("prompt", unless)
    _package_managers(caches)

def autonomous(unless = [], caches = True):
    """As permissive, but takes a checkpoint instead of asking, where that can take the deed back."""
    defaults(command = "allow")
    unix_destructive("prompt", unless, undoable = True, children = True)
    git_destructive("prompt", unless, undoable = True, children = True)
    _package_managers(caches)

def cautious(unless = [], caches = True):
    """Runs read-only commands, and asks about the rest."""
    defaults(command = "prompt")
    unix_read_only()
    git_read_only()
    unix_destructive("prompt", unless)
    git_destructive("prompt", unless)
    _package_managers(caches)

def paranoid(unless = [], readable = [], protect_later_files = True):
    """Forbids the dangerous, hides what is outside the workspace but for `readable`."""
    defaults(command = "prompt", read_outside = False, unlisted_syscall = "kill")
    unix_read_only()
    git_read_only()
    unix_destructive("forbidden", unless)
    git_destructive("forbidden", unless)
    for path in readable + ["~/.gitconfig", "~/.config/git/config", "~/.config/git/ignore"]:
        path_rule(path, "read")
    for path in LATER_FILES if protect_later_files else []:
        path_rule(path, "write", "forbidden", "This runs later, outside the sandbox. Ask the user to change it.")
