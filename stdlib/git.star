# Git.
load("@std//private/packages.star", "GIT_REACHING")

_READING = (["GET", "HEAD"], "/**")
_READ_ONLY = "This project's access is read-only. Ask the user to do this."

def git_read_only():
    """Allows the Git commands that only read."""
    prefix_rule(
        ["git", """status log diff show blame annotate grep shortlog describe rev-parse rev-list merge-base ls-files ls-tree
        cat-file show-ref show-branch for-each-ref name-rev cherry range-diff diff-tree diff-index diff-files whatchanged
        check-ignore check-attr count-objects version""".split()],
        unless = [["git", any_args(), ["--output", "--ext-diff"]], ["git", "grep", "-O"]],
        match = ["git status", "git log --oneline"],
        not_match = ["git commit"],
    )
    exact_rule(["git", ["branch", "remote", "tag", "reflog", "--version"]])
    exact_rule(["git", ["branch", "remote", "tag"], "-v -vv -a -r -l --list --all --show-current".split()])
    exact_rule(["git", ["remote", "config"], ["get-url", "--get"], glob("[!-]*")])
    prefix_rule(["git", ["branch", "tag", "symbolic-ref", "clean"], "--only-reading"])
    prefix_rule(["git", "config", "--only-reading"], unless = [["git", "config", "edit"]])
    writes = [["git", any_args(), ["--output", "--ext-diff"]]]
    prefix_rule(["git", "reflog"], unless = writes + [["git", "reflog", ["expire", "delete", "drop", "write"]]])
    prefix_rule(["git", ["stash", "notes"], ["list", "show"]], unless = writes)
    prefix_rule(["git", "worktree", "list"])
    exact_rule(["git", "submodule", "status"])

def git_destructive(decision = "prompt", unless = [], undoable = False, children = False):
    """Restricts the Git commands that lose work, here (`undoable`) or on a remote (`children`)."""
    prefix_rule(
        ["git", "push", ["--force", "--force-with-lease", "--delete", "--mirror", "--prune", glob("[+:]*")]],
        decision,
        justification = "This rewrites what others have. Push a new commit or branch instead.",
        unless = unless + [["git", "push", "--only-reading"]],
        children = children,
        match = ["git push -f", "git push origin +main"],
        not_match = ["git push origin main"],
    )
    dry_run = [["git", ["clean", "prune", "rm"], "--only-reading"]]
    for words, example, harmless in [
        (["reset", "--hard"], "reset --hard", []),
        (["clean", ["-f", "-i"]], "clean -fd", dry_run),
        (["checkout", ["-f", "--", ".", ":/", "--pathspec-from-file"]], "checkout HEAD file", []),
        (["restore", "--worktree"], "restore file", []),
        ([["switch", "checkout-index"], "-f"], "switch -f main", []),
        (["rm", "-f"], "rm -f file", [["git", "rm", any_args(), "--cached"]] + dry_run),
        (["rm", "--no-cached"], "rm -f --cached --no-cached file", []),
        (["read-tree", "--reset", "-u"], "read-tree -u --reset HEAD", []),
        (["branch", ["-D", "-df"]], "branch -D old", []),
        (["update-ref", "-d"], "update-ref -d refs/heads/old", []),
        (["stash", ["drop", "clear"]], "stash drop", []),
        (["reflog", ["expire", "delete", "drop"]], "reflog expire --all", []),
        (["gc", ["--prune=now", "--prune=all"]], "gc --prune=now", []),
        ([["worktree", "submodule"], ["remove", "deinit", "update"], "-f"], "worktree remove -f old", []),
        ([["prune", "filter-branch", "filter-repo"]], "prune", dry_run),
    ]:
        prefix_rule(
            ["git"] + words,
            decision,
            justification = "This discards work for good. Commit or stash it first.",
            unless = unless + harmless,
            undoable = undoable,
            match = ["git -C sub " + example],
            not_match = ["git status"],
        )

def git_protect(branches, decision = "forbidden", justification = None):
    """Restricts each push that changes one of `branches`, whatever starts it. A name may hold `*`."""
    if type(branches) == "string" or not branches:
        fail('git_protect() takes a list of branches, such as ["main"]')
    names = [name.removeprefix("refs/heads/") for name in branches]
    prefix_rule(
        ["git", "push", "--updating", [glob(name) if "*" in name else name for name in names]],
        decision,
        justification = justification or "This branch is protected. Push another one, and open a pull request.",
        unless = [["git", "push", "--only-reading"]],
        children = True,
        match = ["git push --all"],
        not_match = ["git fetch"],
    )

def git_writes(files = []):
    """Lets Git's own commands write the repository's config, and check out protected `files`."""
    when = ["git", "branch checkout switch push pull remote submodule worktree merge rebase reset restore stash".split()]
    for file in [".git/config", ".git/modules/**/config"] + files:
        path_rule(file, "write", when = when)

def git_over_ssh(host, port = 22):
    """Lets Git reach one host through the user's agent. The keys stay hidden."""
    for when in GIT_REACHING:
        network_rule(host, port = port, when = when)
        path_rule("$SSH_AUTH_SOCK", "connect", when = when)
        path_rule("~/.ssh/known_hosts", "read", when = when)
        path_rule("~/.ssh/config", "read", when = when)

def _fetching(repository):
    return [_READING, ("POST", repository + "/git-upload-pack"), ("POST", repository + "/info/lfs/objects/batch")]

def git_over_https(host, *, from_env = None, from_file = None, from_command = None, port = 443, read_only = False):
    """Lets Git reach one host with a token that it cannot see. Give one source, as for `credential_rule`."""
    for when in GIT_REACHING:
        network_rule(host, port = port, when = when)
        credential_rule(
            host,
            from_env = from_env,
            from_file = from_file,
            from_command = from_command,
            name = "VAULTC_GIT_TOKEN",
            port = port,
            when = when,
        )
        if read_only:
            request_rule(host, justification = _READ_ONLY, port = port, unless = _fetching("/**"), when = when)

def github(host = "github.com", *, from_env = None, from_file = None, from_command = None, port = 443, read_only = False, graphql = "forbidden"):
    """Lets Git and `gh` use GitHub with a token that they cannot see. With no source, it is `gh auth token`'s.

    `read_only` refuses pushes and the calls that write. A GraphQL call may do either, so `graphql`
    then decides all of them.
    """
    if not (from_env or from_file or from_command):
        from_command = ["gh", "auth", "token", "--hostname", host]
    source = {"from_env": from_env, "from_file": from_file, "from_command": from_command}
    is_cloud = host == "github.com" or host.endswith(".ghe.com")
    api = "api." + host if is_cloud else host
    graphql_call = ("POST", "/graphql" if is_cloud else "/api/graphql")

    for name in [host, api, "uploads." + host] if is_cloud else [host]:
        for when in GIT_REACHING + [["gh"]] if name == host else [["gh"]]:
            network_rule(name, port = port, when = when)
            credential_rule(name, name = "GH_TOKEN" if is_cloud else "GH_ENTERPRISE_TOKEN", port = port, when = when, **source)
            if read_only:
                reads = (_fetching("/*/*") if name == host else [_READING]) + ([graphql_call] if name == api else [])
                request_rule(name, justification = _READ_ONLY, port = port, unless = reads, when = when)
    if read_only and graphql != "allow":
        why = "A GraphQL call may write. Read with `gh api PATH` instead."
        for when in GIT_REACHING + [["gh"]] if api == host else [["gh"]]:
            request_rule(api, graphql_call[0], graphql_call[1], graphql, why, port = port, when = when)

    # Where downloads are sent on to. These get no token.
    for name in ["codeload.github.com", "*.githubusercontent.com"] if host == "github.com" else []:
        network_rule(name, port = port, when = ["gh"])
