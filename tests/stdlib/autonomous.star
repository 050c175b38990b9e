load("@std//postures.star", "autonomous")

autonomous(unless = [["rm", "-rf", "build"]])

def test_ordinary_work_runs():
    for script in ["make -j2", "git push origin main", "rm file", "rm -rf build"]:
        assert_script(script, "allow")

def test_the_destructive_is_still_a_prompt():
    for script in ["rm -r src", "git reset --hard", "git push -f", "npm publish", "sudo ls"]:
        assert_script(script, "prompt")
