# One project of a team. What all its projects share is in shared/team.star.
load("shared/team.star", "team_rules")

team_rules(protected_branches = ["main", "release"])

prefix_rule(["tofu"], "prompt", unless = [["tofu", ["fmt", "validate"]]])
prefix_rule(["tofu", ["fmt", "validate"]])

def test_branches():
    assert_command("git -C service push origin main", "forbidden")
    assert_command("git push --all", "forbidden")
    assert_child("git push origin HEAD:release", "forbidden")
    assert_command("git push origin my-fix", "prompt")
    assert_command("git commit -m fix", "allow")

def test_releases():
    assert_child("npm publish", "forbidden")

def test_infrastructure():
    assert_command("tofu fmt", "allow")
    assert_command("tofu apply", "prompt")
