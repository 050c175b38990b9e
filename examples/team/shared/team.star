load("@std//git.star", "git_over_ssh", "git_protect")
load("@std//postures.star", "cautious")

def team_rules(protected_branches):
    cautious()
    git_over_ssh("git.example.com")
    prefix_rule(["git", ["add", "commit"]])
    git_protect(protected_branches, justification = "Push a branch and open a pull request.")

    # With `children`, this also holds inside `make release` and `npm run ship`.
    prefix_rule(
        ["npm", "publish"],
        "forbidden",
        justification = "Releases are made by CI.",
        children = True,
    )
