load("more/words.star", "READERS")

defaults(command = "prompt")
prefix_rule([READERS])
prefix_rule(["deploy"], "forbidden", justification = "Only the pipeline deploys.")
network_rule("pinned.test", port = 443)
path_rule("~/pinned-cache", "write")
path_rule("pinned-secret", decision = "forbidden")
env_rule("PINNED_NAME", "forbidden")

def test_deploying_is_refused():
    assert_command("deploy now", "forbidden")
