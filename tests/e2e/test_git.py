"""Daily Git in the sandbox ends whole, and what Git would run later stays out of reach."""

import unittest

from support.world import IS_ROOT, NOBODY, SECRET, World

HIDE = 'path_rule("**/*.env", decision = "forbidden")\npath_rule("keys", decision = "forbidden")'


class Config(World):
    def setUp(self):
        super().setUp()
        self.shell("""
            git init -q --bare .git/far; git remote add origin .git/far
            printf '# mine\\n[alias]\\n\\tlong = log \\\\\\n --all\\n' >> .git/config""")
        self.config = self.work / ".git/config"

    def test_upstreams_follow_their_branches(self):
        before, inode = self.config.read_text(), self.config.stat().st_ino
        self.sandboxed("""
            git push -qu origin main main:topic; git switch -q topic
            git branch -m 'fix/#1'; test "$(git config 'branch.fix/#1.remote')" = origin
            git switch -q main; git branch -qd 'fix/#1'; git branch -qu origin/main
            ! (echo >> .git/config)""")
        upstream = '[branch "main"]\n\tremote = origin\n\tmerge = refs/heads/main\n'
        self.assertEqual(self.config.read_text(), before + upstream)
        self.assertEqual(self.config.stat().st_ino, inode)
        self.assertFalse((self.work / ".git/config.lock").exists())

    def test_other_changes_are_refused_and_named(self):
        changes = [
            "core.pager planted", "include.path ../x", "core.worktree ..", "--unset alias.long",
            "remote.origin.url elsewhere", "remote.new.url /x", "branch.main.remote ext::x",
            "branch.main.mergeoptions -sx", "submodule.a.update '!x'",
            *(f"-- submodule.b.url '{url}'" for url in
              ("ext::x", "x://y/z", "-x:y", "ssh://-x/y", "ssh://a@-x/y", "host:-x"))]
        scripts = [f"git config {change}" for change in changes]
        before = self.config.read_text()
        self.holds(fails=scripts)
        self.assertEqual(self.config.read_text(), before)
        for objection in "it sets core.pager", "it removes alias.long":
            self.assertIn(objection, self.last.stderr)
        self.shell("\n".join(scripts))

    def test_a_lock_must_be_a_plain_file_with_plain_text(self):
        def commit(text):
            return (f"cd .git; rm -f config.lock; (cat config; printf '{text}') > config.lock; "
                    "perl -e 'rename \"config.lock\", \"config\" or die'")
        self.holds(
            works=[commit('[branch "a"]\\n\\tremote = .\\n')],
            fails=[commit("[branch.b]\\nremote = .\\n"), commit('[branch "b"] remote = .\\n'),
                   commit('[branch "b"]\\nremote = .\\0x\\n'),
                   "cd .git; cp config copy; ln -sf copy config.lock; mv -T config.lock config"])

    def test_a_written_rule_keeps_the_config_closed(self):
        self.holds(fails=["git config branch.main.remote origin"],
                   rules='path_rule(".git/config", "write", "forbidden")')


class Submodules(World):
    def setUp(self):
        super().setUp()
        self.shell("""
            git config --global protocol.file.allow always
            git init -q -b main ~/inner; git -C ~/inner commit -q --allow-empty -m one
            git init -q -b main ~/library
            (cd ~/library; git submodule -q add ~/inner hooks; git commit -qm one)
            git submodule -q add ~/library config; git commit -qm library
            git submodule -q deinit --all; rm -rf .git/modules""")

    def test_nested_submodules_are_cloned(self):
        done = self.sandboxed("""
            git submodule -q update --init --recursive; git -C config branch fix/config
            if git -C config config core.pager planted; then exit 1; fi
            ! ln .git/modules/config/config second-name""")
        self.assertNotIn("appeared", done.stderr)
        self.assertEqual(self.shell("git -C config/hooks config core.worktree"),
                         "../../../../../config/hooks\n")
        self.shell("git -C config rev-parse fix/config; test -z \"$(git status --porcelain)\"")
        self.sandboxed("git submodule update --init --recursive")

    def test_in_a_linked_work_tree(self):
        self.sandboxed("""git worktree add -q trees/a; cd trees/a
                          git submodule -q update --init --recursive""")
        self.shell("git -C trees/a/config/hooks log; git worktree add -q ~/second")
        self.sandboxed("git submodule -q update --init", cwd=self.home / "second")
        self.shell("git -C ~/second/config config remote.origin.url")

    def test_a_work_tree_must_be_the_submodules_own(self):
        def claim(folder):
            return (f"mkdir -p .git/modules/m {folder}; "
                    f"echo gitdir: $PWD/.git/modules/m > {folder}/.git; "
                    f"git config -f .git/modules/m/config core.worktree $PWD/{folder}")
        claim_home = "mkdir -p .git/modules/m; git config -f .git/modules/m/config core.worktree ~"
        self.holds(works=[claim("m")], fails=[claim(".claude"), claim_home])


class WorkTrees(World):
    def test_are_added_and_removed(self):
        self.sandboxed("git worktree add -q trees/a; git worktree add -q trees/b")
        self.holds(fails=["rm .git/worktrees/a/commondir"])
        self.sandboxed("""git worktree remove trees/a; rm -r trees/b; git worktree prune
                          git worktree add -q trees/a""")
        self.assertEqual(self.shell("ls .git/worktrees; git -C trees/a status -s"), "a\n")

    def test_one_that_is_made_anew_cannot_steer_git(self):
        self.shell("git worktree add -q ~/second")
        self.sandboxed("""cd .git/worktrees; rm second/gitdir; rm -r second; mkdir second
                          echo ../../../planted > second/commondir; echo > second/config""")
        self.assertEqual(self.shell("ls .git/worktrees/second").split(),
                         ["commondir.vaultc-blocked", "config.vaultc-blocked"])


class Daily(World):
    def test_other_commands_work(self):
        self.holds(["echo x >> README; git stash; git stash pop; git commit -am x", "git gc -q",
                    "git init -q new", "git clone -q . copy",
                    "GIT_SEQUENCE_EDITOR=true git rebase -qi --root"])


class ProtectedFiles(World):
    def setUp(self):
        super().setUp()
        self.write("rules.star", 'defaults(command = "allow")\n')
        self.shell("""
            git add .; git commit -qm policy; git switch -qc other; mkdir .vault
            echo '# more' | tee .vault/more.star >> rules.star; git add .; git commit -qm more
            git switch -q main""")

    def test_git_replaces_a_trusted_policy(self):
        self.vaultc("trust", "--yes")
        self.vaultc("run", "--", "git", "switch", "other")
        self.assertEqual(self.shell("git status -s; cat .vault/more.star"), "# more\n")
        self.vaultc("run", "--", "git", "switch", "main")
        self.assertEqual(self.shell("git status -s; ls -A").split(),
                         [".git", "README", "rules.star"])

    def test_nothing_else_does(self):
        self.vaultc("trust", "--yes")
        self.write("git", "#!/bin/sh\necho '# more' >> rules.star\n").chmod(0o755)
        self.vaultc("run", "--yes", "--", "./git", "switch", "other", status=None)
        self.vaultc("run", "rules.star", "--", "git", "switch", "other", status=None)
        self.assertNotIn("more", (self.work / "rules.star").read_text())

    def test_the_way_to_finish_is_named(self):
        self.shell("git switch -q other; git rm -qr .vault; git commit -qm less; git switch -q -")
        done = self.sandboxed("git switch other", status=None)
        self.assertIn(f"git restore {self.work}/rules.star", done.stderr)
        self.shell("git restore rules.star; grep more rules.star")


class HiddenFiles(World):
    def test_git_works_beside_them(self):
        names = [".env", "sub/[a] *.env", "line\nend.env", "keys/one"]
        for name in names:
            self.write(name, SECRET)
        self.write("~/.config/git/ignore", "*.log")
        self.sandboxed("""touch new a.log; git add -A; git commit -qam new
                          touch more; git stash -qu; test -z "$(git status -s 2>&1)" """, HIDE)
        self.assertEqual(self.shell("git ls-files; git ls-tree --name-only stash^3"),
                         "README\nnew\nmore\n")
        for name in names:
            self.assertEqual((self.work / name).read_text(), SECRET)

    def test_excludes_do_not_reveal_one(self):
        self.write(".env", SECRET)
        self.shell("git config core.excludesFile ~/.ssh/key")
        shown = self.sandboxed('cat "$(git config core.excludesFile)"', HIDE).stdout
        self.assertEqual(shown, "/.env\n")

    def test_a_tracked_one_is_named(self):
        self.shell("mkdir keys; touch a.env b.env keys/one keys/two; git add a.env keys")
        for version in "2", "4":
            self.shell(f"git update-index --index-version {version}")
            said = self.call(*self.run_line(HIDE), "git", "add", "README").stderr
            self.assertIn("a.env is hidden but tracked", said)
            self.assertIn("keys is hidden but tracked", said)
            self.assertNotIn("b.env", said)


if IS_ROOT:
    class ConfigAsUser(Config):
        user = NOBODY

    class SubmodulesAsUser(Submodules):
        user = NOBODY

    class WorkTreesAsUser(WorkTrees):
        user = NOBODY

    class HiddenFilesAsUser(HiddenFiles):
        user = NOBODY


unittest.main()
