load("@std//postures.star", "permissive")

permissive(unless = [["rm", "-rf", "build"]])

def test_ordinary_work_runs():
    for script in ["make -j2", "git push origin main", "rm file", "rm -rf build", "git checkout main", "npm test | tail", "ENV=test make", "rm -f -- *.o", "git branch -d old", "corepack enable",
                   "git checkout -b fix origin/main", "git rm -rf --cached .", "git push -nf", "git push --all", "tar czf a.tgz src",
                   "GIT_EDITOR=true git rebase --continue", "git -c core.pager=cat log", "npm -gD install x", "sg run -p x"]:
        assert_script(script, "allow")

def test_the_destructive_asks():
    for script in ["rm -fr src", "git push -f", "git reset HEAD --hard", "git clean -fdx", "git checkout .", "git stash drop", "sudo ls", "npm pub",
                   "git push --force-with-lease", "git branch --force --delete old", "git switch -f main", "yarn workspace a publish", "echo ls | chroot x",
                   "npm -access public pub", "pnpm m publish", "yarn workspaces foreach -A npm publish", "python3 -m twine upload x",
                   "gem push a.gem", "git send-pack --force . main", "run0 -u me ls", "{a[0]}>/dev/null rm -r x",
                   "ENV=./x sh -i -c ls", "zsh -coerrexit 'rm -r x'"]:
        assert_script(script, "prompt")
