# Tools that need more than the base profile gives. `docs/tools.md` says what each grant risks.

def debugging():
    """Lets gdb, strace and LeakSanitizer trace, and so steer, the same command's processes."""
    for call in ["ptrace", "process_vm_readv", "process_vm_writev"]:
        syscall_rule(call)

def git_signing():
    """Lets Git sign through the user's GPG or SSH agent, and verify. The keys' files stay hidden."""

    # `add` signs nothing, but without it `git add . && git commit` would have to ask.
    signing = ["git", "add commit tag merge rebase cherry-pick revert am pull commit-tree".split()]
    for folder in ["~/.gnupg", "$GNUPGHOME", "/run/user/*/gnupg/**"]:
        for socket in ["S.gpg-agent", "S.keyboxd"]:
            path_rule(folder + "/" + socket, "connect", when = signing)
    path_rule("$SSH_AUTH_SOCK", "connect", when = signing)

    for folder in ["~/.gnupg", "$GNUPGHOME"]:
        for file in ["pubring.kbx", "pubring.gpg", "trustdb.gpg", "gpg.conf", "common.conf"]:
            path_rule(folder + "/" + file, "read")
    for file in ["~/.ssh/*.pub", "~/.ssh/allowed_signers"]:
        path_rule(file, "read")

def browser():
    """Lets headless Chromium or Chrome run with `--no-sandbox`. The user's profile stays hidden."""
    for folder in ["~/.config", "$XDG_CONFIG_HOME", "~/.cache", "$XDG_CACHE_HOME"]:
        for name in ["chromium-headless", "google-chrome-headless"]:
            path_rule(folder + "/" + name, scratch = True)
    for downloads in ["~/.cache/ms-playwright", "~/.cache/puppeteer"]:
        path_rule(downloads, "read")

def worktrees(folder):
    """Lets commands make, use and remove Git work trees in `folder`, outside the workspace."""
    path_rule(folder)

def git_hooks_install(with_packages = True):
    """Lets husky and pre-commit install Git's hooks, which then run outside any sandbox.

    `with_packages` covers `npm install` and its like, whose `prepare` script runs husky.
    """
    managers = ["npm", "pnpm", "yarn", "bun"]
    husky = [
        [["husky", "node_modules/.bin/husky", "./node_modules/.bin/husky"]],
        [["npx", "bunx", "pnpm", "yarn"], "husky"],
        [["npx", "bunx"], glob("-*"), "husky"],
        [managers, "exec", "husky"],
        [managers, "run", "prepare"],
    ]
    for when in husky + ([[managers, ["install", "i", "ci"]]] if with_packages else []):
        path_rule(".git/config", "write", when = when)
        path_rule(".husky/_", "write", when = when)

    verbs = ["install", "uninstall"]
    for when in [["pre-commit", verbs], [["python", "python3"], "-m", "pre_commit", verbs]]:
        path_rule(".git/hooks", "write", when = when)
    path_rule("~/.cache/pre-commit", scratch = True)
