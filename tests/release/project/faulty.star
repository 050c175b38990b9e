prefix_rule(["bash"])
prefix_rule(["git push"], "forbidden")
network_rule("other.test", port = 22)

def test_that_fails():
    assert_command("make", "allow")
