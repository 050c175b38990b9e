# Git.

def git_read_only():
    """Allows the Git commands that only read."""
    prefix_rule(
        ["git", "status log diff show blame grep shortlog describe rev-parse rev-list merge-base ls-files ls-tree cat-file show-ref".split()],
        unless = [["git", any_args(), ["--output", "--ext-diff"]], ["git", "grep", "-O"]],
        match = ["git status", "git log --oneline"],
        not_match = ["git commit"],
    )
    exact_rule(["git", ["branch", "remote", "tag", "reflog", "--version"]])
    exact_rule(["git", ["branch", "remote", "tag"], "-v -vv -a -r -l --list --all --show-current".split()])
    exact_rule(["git", ["remote", "config"], ["get-url", "--get"], glob("[!-]*")])
    exact_rule(["git", ["stash", "worktree"], "list"])

def git_destructive(decision = "prompt", unless = []):
    """Restricts the Git commands that lose work."""
    prefix_rule(
        ["git", "push", ["--force", "--force-with-lease", "--delete", "--mirror", "--prune", glob("[+:]*")]],
        decision,
        justification = "This rewrites what others have. Push a new commit or branch instead.",
        unless = unless,
        match = ["git push -f", "git push origin +main"],
        not_match = ["git push origin main"],
    )
    for verb, signs in [("reset", "--hard"), ("clean", "-f"), ("checkout", "-f -- ."), ("switch", "-f"), ("branch", "-D -df"), ("stash", "drop clear")]:
        prefix_rule(
            ["git", verb, signs.split()],
            decision,
            justification = "This discards work for good. Commit or stash it first.",
            unless = unless,
            match = [["git", "-C", "sub", verb, signs.split()[0]]],
            not_match = [["git", verb]],
        )

def git_writes(files = []):
    """Lets Git's own commands write the repository's config, and check out protected `files`."""
    when = ["git", "branch checkout switch push pull remote submodule worktree merge rebase reset restore stash".split()]
    for file in [".git/config", ".git/modules/**/config"] + files:
        path_rule(file, "write", when = when)

def git_over_ssh(host, port = 22):
    """Lets Git reach one host through the user's agent. The keys stay hidden."""
    when = ["git", ["clone", "fetch", "pull", "push", "ls-remote"]]
    network_rule(host, port = port, when = when)
    path_rule("$SSH_AUTH_SOCK", "connect", when = when)
    path_rule("~/.ssh/known_hosts", "read", when = when)
    path_rule("~/.ssh/config", "read", when = when)
