load("@std//git.star", "git_over_ssh")
load("@std//postures.star", "cautious")

def team_rules(protected_branches):
    cautious()
    git_over_ssh("git.example.com")
    prefix_rule(["git", ["add", "commit"]])
    prefix_rule(
        ["git", "push", any_arg(), protected_branches],
        "forbidden",
        justification = "Push a branch and open a pull request.",
    )
