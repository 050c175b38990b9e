load("@std//postures.star", "paranoid")

paranoid(readable = ["~/toolchain"])

def test_the_dangerous_is_forbidden():
    assert_command("git log", "allow")
    assert_command("make", "prompt")
    for command in ["rm -r x", "git push origin +main", "sudo ls", "find . -delete"]:
        assert_command(command, "forbidden")

def test_the_rest_of_the_machine_is_hidden():
    assert_path("~/notes", "read", "forbidden")
    assert_path("~/toolchain/bin/cc", "execute", "allow")
    assert_path("/usr/bin/env", "read", "allow")
