# A CI job. Nobody can answer a prompt, so whatever is not listed is refused.
defaults(command = "forbidden", read_outside = False)

prefix_rule(["make", ["build", "test"]])

# Only the upload sees the token, and it reaches one host.
UPLOAD = ["make", "upload"]

exact_rule(UPLOAD)
env_rule("ARTIFACT_TOKEN", when = UPLOAD)
network_rule("artifacts.example.com", port = 443, when = UPLOAD)

def test_job():
    assert_script("make build && make test", "allow")
    assert_command("make upload", "allow")
    assert_command("make deploy", "forbidden")
    assert_host("artifacts.example.com:443", "allow", during = UPLOAD)
    assert_host("artifacts.example.com:443", "forbidden", during = "make test")
