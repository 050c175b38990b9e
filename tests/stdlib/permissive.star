load("@std//postures.star", "permissive")

permissive(unless = [["rm", "-rf", "build"]])

def test_ordinary_work_runs():
    for script in ["make -j2", "git push origin main", "rm file", "rm -rf build", "git checkout main", "npm test | tail", "ENV=test make", "rm -f -- *.o", "git branch -d old", "corepack enable"]:
        assert_script(script, "allow")

def test_the_destructive_asks():
    for script in ["rm -fr src", "git push -f", "git reset HEAD --hard", "git clean -fdx", "git checkout .", "git stash drop", "sudo ls", "npm pub",
                   "git push --force-with-lease", "git branch --force --delete old", "git switch -f main", "yarn workspace a publish", "echo ls | chroot x",
                   "ENV=./x sh -i -c ls", "zsh -coerrexit 'rm -r x'"]:
        assert_script(script, "prompt")
