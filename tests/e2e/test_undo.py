"""Checkpoints, `undo` and `undoable`. Random trees and crashes are in tests/unit/checkpoint/."""

import json
import os
import shlex
import shutil
import subprocess
import unittest
from contextlib import contextmanager

from support.world import (DIFFERENT, ERROR, FINDINGS, IS_ROOT, MAKE_FAILED, REFUSED, SUCCESS,
                           VAULTC_FAILED, Terminal, World, also_as_ordinary_user, own_network)

own_network()  # and mounts of its own

NOT_AGREED = 1
AUTONOMOUS = 'load("@std//postures.star", "autonomous")\nautonomous()\n'
TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"


class UndoWorld(World):
    def checkpointed(self, script="true", **options):
        return self.sandboxed(script, flags=["--checkpoint"], **options)

    def undo(self, *words, **options):
        return self.vaultc("undo", "--yes", *words, **options)

    def causes(self):
        return [each["cause"] for each in self.json("undo", "--list")["checkpoints"]]

    def picture(self, folder="."):
        return self.shell(f"""cd {folder}
            find . -printf '%p %y %m %l\\n' | sort; find . -type f -exec cksum {{}} + | sort""")

    @contextmanager
    def locked(self, store):
        with subprocess.Popen(["flock", store, "sh", "-c", "echo; read line"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            holder.stdout.readline()
            yield

    def mount(self, folder, *how):
        folder.mkdir(parents=True)
        subprocess.run(["mount", *how, folder], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", folder])


class Restoring(UndoWorld):
    def test_the_files_and_gits_history_come_back(self):
        self.shell("""
            mkdir src empty; echo draft > src/untracked; echo ignored > .gitignore; echo x > ignored
            ln -s README link; echo tool > tool; chmod 750 tool""")
        before = self.picture()
        said = self.checkpointed("""
            rm -r src empty link ignored .git/objects .git/refs
            ln -s ~/outside src; : > README; echo junk > litter
            mkdir -p closed/inner; chmod 0 closed tool""").stderr
        self.assertIn("`vaultc undo 1`", said)
        shown = self.undo().stdout
        for line in ["added    litter", "changed  README", "removed  src/untracked",
                     "changed  tool (mode 750 to 0)", "removed  empty/", "`vaultc undo 2`"]:
            self.assertIn(line, shown)
        self.assertEqual(self.picture(), before)
        self.assertEqual(self.shell("git fsck 2>&1; git log --format=%s; ls ~/outside"),
                         "first\nfile\n")
        self.undo()
        self.assertEqual(self.shell("cat litter"), "junk\n")

    def test_outside_a_repository(self):
        self.shell("rm -rf .git")
        self.checkpointed("rm README; mkdir inner")
        done = self.undo(cwd=self.work / "inner", status=ERROR)
        self.assertIn(f"--workspace {self.work}`", done.stderr)
        self.undo()
        self.assertEqual(self.shell("cat README"), "readme\n")

    def test_a_project_that_has_lost_its_git_folder_inside_another(self):
        inner = self.write("inner/file", "first").parent
        self.shell("git init -q inner")
        self.checkpointed(cwd=inner)
        self.shell("rm -rf inner/.git")
        self.assertIn(f"--workspace {inner}`", self.undo(cwd=inner, status=ERROR).stderr)

    def test_a_workspace_that_was_closed(self):
        before = self.picture()
        self.checkpointed("rm README; chmod 0 .git .")
        self.undo("--workspace", self.work, cwd=self.home)
        self.assertEqual(self.picture(), before)

    def test_the_store_is_hidden_and_undo_fails_inside(self):
        self.checkpointed()
        self.holds(fails=["cat ~/.local/state/vault/checkpoints/*/list/1",
                          f"{self.program} undo --yes"])

    def test_it_refuses_while_a_session_runs_a_command(self):
        self.sandboxed("rm README; sleep 60 >/dev/null 2>&1 &",
                       flags=["--checkpoint", *self.session()])
        self.assertIn("vaultc session end one", self.undo(status=ERROR).stderr)
        self.assertFalse((self.work / "README").exists())
        self.vaultc("session", "end", "one")
        self.sandboxed("true", flags=self.session())
        self.undo()
        self.assertTrue((self.work / "README").exists())


also_as_ordinary_user(globals())


class Dialogue(UndoWorld):
    def test_it_asks_and_restores_only_what_it_showed(self):
        self.checkpointed("echo later > README; touch \"$(printf 'a\\033[2Jb')\"")
        said = self.vaultc("undo", status=NOT_AGREED)
        self.assertIn("changed  README", said.stdout)
        self.assertNotIn("\033", said.stdout)
        for answer, meanwhile, status in [("n", "", NOT_AGREED), ("y", "touch typed", ERROR),
                                          ("y", "", SUCCESS)]:
            self.assertEqual(self.shell("cat README"), "later\n")
            terminal = Terminal(self, self.program, "undo")
            self.assertIn("changed  README", terminal.expect("[y/N]"))
            self.shell(meanwhile)
            terminal.send(answer + "\n")
            self.assertEqual(terminal.wait(), status)
        self.assertEqual(self.shell("cat *"), "readme\n")
        self.assertEqual(len(self.causes()), 2)

    def test_single_paths(self):
        self.shell("mkdir src; echo a > src/a; echo b > src/b")
        self.checkpointed("rm src/a src/b README")
        self.undo("1", "--", "a", "../README", cwd=self.work / "src")
        self.assertEqual(self.shell("ls README src/*"), "README\nsrc/a\n")
        self.assertIn("checkpoint 1 holds it", self.undo("--", "src/b", status=ERROR).stderr)
        self.assertIn("misspelt", self.undo("1", "--", "misspelt", status=ERROR).stderr)

    def test_bad_requests(self):
        self.assertIn("no checkpoint of", self.undo(status=ERROR).stderr)
        self.checkpointed()
        self.assertIn("no checkpoint 7", self.undo("7", status=ERROR).stderr)
        self.assertIn("paths go after", self.undo("README", status=ERROR).stderr)
        self.assertIn("Nothing to restore", self.undo().stdout)
        self.assertEqual(len(self.causes()), 1)

    def test_protected_files_are_shown_apart_even_if_the_policy_is_broken(self):
        self.checkpointed("echo later > README")
        self.shell("git config user.name Other; echo '(' > rules.star")
        ordinary, protected = self.vaultc("undo", "--dry-run").stdout.split("protected")
        self.assertEqual([name in protected for name in ("README", ".git/config", "rules.star")],
                         [False, True, True])
        done = self.json("undo", "--yes")
        self.assertEqual((done["restored"], done["before"]), (True, 2))
        self.assertIn({"path": "rules.star", "change": "added", "protected": True}, done["changes"])

    def test_the_log_names_each_checkpoint_and_none_keeps_a_secret(self):
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/audit"')
        self.vaultc("run", "--yes", "--checkpoint", "--", "touch", self.env["MADEUP_TOKEN"])
        self.undo()
        lines = [json.loads(line) for line in (self.home / "audit").read_text().splitlines()]
        self.assertEqual([line["checkpoint"] for line in lines if line["event"] == "checkpoint"],
                         ["1", "2"])
        self.assertEqual(self.causes(),
                         ["before `touch [hidden]`", "before restoring checkpoint 1"])

    def test_long_work_shows_progress(self):
        self.checkpointed()
        [store] = self.home.glob(".local/state/vault/checkpoints/*")
        with self.locked(store):
            terminal = Terminal(self, *self.run_line(flags=["--checkpoint"]), "true")
            terminal.expect("waiting for another command's checkpoint")
        terminal.expect("took checkpoint 2")


class Repositories(UndoWorld):
    def test_nothing_of_the_repositorys_is_run(self):
        self.shell("""
            printf '#!/bin/sh\\ntouch ~/ran; cat\\n' > ~/mark; chmod +x ~/mark
            for hook in post-checkout post-index-change reference-transaction; do
                cp ~/mark .git/hooks/$hook; done
            for key in core.fsmonitor filter.f.clean filter.f.smudge; do
                git config $key ~/mark; done
            echo '* filter=f' > .gitattributes; mkdir node_modules""")
        self.checkpointed("rm README")
        self.undo()
        self.assertFalse((self.home / "ran").exists())
        self.shell("git status; test -e ~/ran")

    def test_rebuilt_folders_are_left_out_unless_tracked_or_held_before(self):
        folders = "node_modules target tracked/node_modules src forged".split()
        for folder in folders:
            self.write(f"{folder}/file", "first")
        self.write("target/CACHEDIR.TAG", TAG)
        self.write("forged/CACHEDIR.TAG", "no signature")
        self.shell("git add -f tracked; git update-index --split-index")
        self.checkpointed("mv src away")
        self.checkpointed("mv away src; cp target/CACHEDIR.TAG src")
        self.checkpointed("rm -r " + " ".join(folders))
        self.assertRegex(self.undo().stdout, "stay as they are:\n  node_modules: .*\n  target: ")
        self.assertEqual([folder for folder in folders if (self.work / folder / "file").exists()],
                         folders[2:])

    def test_it_names_the_rebuilt_folders_that_it_cannot_compare(self):
        self.shell("for n in $(seq 12); do mkdir -p $n/node_modules/package; done")
        self.checkpointed("rmdir 1/node_modules/package")
        self.assertRegex(self.undo().stdout,
                         "(?s)stay as they are:\n  1/node_modules: .*and 2 more")
        report = self.json("undo", "--", "2")
        self.assertEqual([left["path"] for left in report["left"]], ["2/node_modules"])

    def linked(self):
        self.shell("git worktree add -q -b side ~/side")
        return {"cwd": self.home / "side"}

    def test_a_linked_work_trees_git_folder(self):
        side = self.linked()
        before = self.picture(), self.picture("~/side")
        self.checkpointed("""
            git commit -q --allow-empty -m second; common=$(git rev-parse --git-common-dir)
            rm -r README $common/objects $common/refs $common/worktrees/side/HEAD""", **side)
        self.undo(**side)
        self.assertEqual((self.picture(), self.picture("~/side")), before)

    def test_what_was_committed_in_another_work_tree_stays(self):
        side = self.linked()
        for here, there in (side, "~/project"), ({}, "~/side"):
            log = self.call("git", "log", **here).stdout
            self.checkpointed("git commit -q --allow-empty -m mistake", **here)
            self.shell(f"cd {there}; echo more >> README; git commit -qam kept")
            self.assertIn("another work tree", self.undo(**here).stdout)
            self.assertEqual(self.call("git", "log", **here).stdout, log)
            state = self.shell(f"cd {there}; git fsck >&2; git status -s; git log -1 --format=%s")
            self.assertEqual(state, "kept\n")

    def test_another_work_trees_branches_and_stash_stay_even_if_they_were_packed(self):
        self.linked()
        self.shell("git branch old; git tag -am tag tag")
        for packing in "true", "git gc -q", "git gc -q":
            own = self.shell("git show-ref -d main tag")
            self.checkpointed("git commit -q --allow-empty -m mistake")
            others = self.shell(f"""
                cd ~/side; git switch -q old; git commit -q --allow-empty -m kept
                git switch -q side; echo more >> README; git commit -qam kept
                echo draft >> README; git stash -q; {packing}; git show-ref old side stash""")
            self.undo()
            self.assertEqual(self.shell("git fsck >&2; git show-ref old side stash"), others)
            self.assertEqual(self.shell("git show-ref -d main tag"), own)
        self.assertIn("Nothing to restore", self.undo("5").stdout)

    def test_a_branch_that_another_work_tree_is_rebasing_stays(self):
        self.linked()
        self.shell("echo main > README; git commit -qam main")
        for how in "--merge", "--apply":
            self.checkpointed("rm README")
            self.shell(f"""
                cd ~/side; echo {how} > README; git commit -qam side
                ! git rebase {how} main""")
            tip = self.shell("git rev-parse side")
            self.undo()
            self.assertEqual(self.shell("git rev-parse side; git -C ~/side rebase --abort"), tip)

    def test_dropped_stashes_come_back_and_another_work_trees_new_one_stays(self):
        self.linked()
        self.shell("for name in one two three; do echo $name > README; git stash -qm $name; done")
        for dropping, left in ("drop stash@{1}", "new"), ("clear", "new new"):
            self.checkpointed("git stash " + dropping)
            self.shell(f"cd ~/side; echo {dropping} > README; git stash -qm new")
            self.undo()
            self.assertEqual(self.shell("git stash list | cut -d' ' -f4").split(),
                             f"{left} three two one".split())
        self.assertEqual(self.shell("git show stash:README stash@{2}:README 2>&1"),
                         "clear\nthree\n")

    def test_a_commit_stays_that_left_no_trace_in_the_index_or_a_reflog(self):
        side = self.linked()
        self.shell("git config core.logAllRefUpdates false; rm -r .git/logs; cp .git/index ~/index")
        self.checkpointed("rm README", **side)
        self.shell("git commit -q --amend -m kept; cp ~/index .git/index")
        self.undo(**side)
        self.assertEqual(self.shell("git log --format=%s"), "kept\n")

    def test_objects_that_another_work_tree_is_adding_stay(self):
        self.linked()
        self.checkpointed("rm README")
        blob = self.shell("""
            touch .git/worktrees/side/index.lock
            echo new | git hash-object -w --stdin""")
        self.undo()
        self.shell("test -e .git/worktrees/side/index.lock; git cat-file -e " + blob)

    def test_it_says_that_a_shared_reftable_takes_no_branch_back(self):
        """Made-up tables, since Git has them only from 2.45."""
        self.linked()
        lists = [".git/reftable/tables.list", ".git/worktrees/side/reftable/tables.list"]
        for name in lists:
            self.write(name, "first")
        self.checkpointed("rm README")
        for name in lists:
            self.write(name, "later")
        self.assertRegex(self.undo().stdout, "reftable: .* no branch")
        self.assertEqual(self.shell("cat " + " ".join(lists)), "laterlater")

    def test_another_work_tree_is_spared_though_this_one_has_lost_its_way_to_the_repository(self):
        side = self.linked()
        self.checkpointed("rm README $(git rev-parse --git-dir)/HEAD", **side)
        self.shell("git commit -q --allow-empty -m kept")
        self.undo(**side)
        self.assertEqual(self.shell("git log -1 --format=%s; git -C ~/side status -s"), "kept\n")

    def test_the_main_work_trees_submodules_and_split_index_stay(self):
        side = self.linked()
        self.shell("git clone -q . ~/lib; git -c protocol.file.allow=always submodule -q add ~/lib")
        identity = "-c user.name=a -c user.email=a@b.test"
        for work in [f"git -C lib {identity} commit -q --allow-empty -m kept",
                     "git update-index --split-index"]:
            self.checkpointed("rm README", **side)
            self.shell("echo more >> lib/README; git -C lib add README; " + work)
            state = self.shell("git -C lib log; git status -s")
            self.undo(**side)
            self.assertEqual(self.shell("git -C lib log; git status -s"), state)

    def test_work_trees_that_lie_inside_their_bare_repository(self):
        self.shell("""
            git clone -q --bare . ~/bare
            cd ~/bare; git worktree add -q one; git worktree add -q two""")
        one = {"cwd": self.home / "bare/one"}
        self.checkpointed("rm README ../two/README", **one)
        self.shell("echo draft > ~/bare/two/draft")
        self.assertIn("two: another work tree", self.undo(**one).stdout)
        self.assertEqual(self.shell("cd ~/bare; cat one/* two/README two/draft"),
                         "readme\nreadme\ndraft\n")

    def test_a_lock_that_git_held_is_not_put_back(self):
        locks = ".git/index.lock .git/HEAD.lock .git/refs/heads/main.lock index.lock"
        self.shell("touch HEAD " + locks)
        self.checkpointed("rm " + locks)
        self.undo()
        self.shell("git add index.lock; git commit -qm more")

    def test_tracked_files_are_held_in_a_workspace_that_is_part_of_a_work_tree(self):
        patched = self.write("part/node_modules/patched", "first")
        self.shell("git add -f part")
        self.sandboxed("rm -r node_modules", flags=["--checkpoint", "--workspace", "part"])
        self.undo("--workspace", "part")
        self.assertEqual(patched.read_text(), "first")

    def test_tracked_files_are_held_wherever_their_repository_lies(self):
        files = self.write("node_modules/patched", "first"), self.write("inner/CACHEDIR.TAG", TAG)
        self.shell("""
            git add node_modules; git init -q --separate-git-dir ~/apart
            cd inner; git init -q; git add .""")
        self.checkpointed("rm node_modules/patched inner/CACHEDIR.TAG")
        self.undo()
        self.assertEqual([file.exists() for file in files], [True, True])

    def test_a_git_link_is_not_followed(self):
        self.shell("mv .git ~/elsewhere; ln -s ~/elsewhere .git")
        self.checkpointed()
        self.assertEqual(self.json("undo", "--list")["checkpoints"][0]["files"], 1)


class Trouble(UndoWorld):
    def test_past_the_size_the_command_does_not_run(self):
        self.shell("truncate -s 5G huge")
        said = self.checkpointed("rm README", status=VAULTC_FAILED).stderr
        self.assertRegex(said, r"more than 4 GiB.*/huge")
        self.shell("truncate -s 2M huge")
        self.env["VAULTC_CHECKPOINT_SIZE"] = "1M"
        done = self.checkpointed("rm README", status=VAULTC_FAILED)
        self.assertIn("more than 1 MiB", done.stderr)
        self.assertTrue((self.work / "README").exists())

    def test_many_at_once(self):
        line = shlex.join(map(str, self.run_line(flags=["--checkpoint"])))
        before = self.picture()
        self.shell(f"""for n in 1 2 3 4 5 6; do {line} true & jobs="$jobs $!"; done
                       for job in $jobs; do wait $job; done; rm -r README .git/objects
                       for n in 1 2 3; do {self.program} undo --yes 4 & undos="$undos $!"; done
                       for job in $undos; do wait $job; done""")
        self.assertEqual((len(self.causes()), self.picture()), (7, before))

    def resize(self, folder, pages):
        subprocess.run(["mount", "-o", f"remount,nr_blocks={pages}", folder], check=True)

    def pages_used(self, folder):
        found = os.statvfs(folder)
        return found.f_blocks - found.f_bfree

    @unittest.skipUnless(IS_ROOT, "it mounts a small file system")
    def test_a_full_store(self):
        state = self.home / ".local/state"
        self.mount(state, "-t", "tmpfs", "-o", "size=4m", "tmpfs")
        self.checkpointed("head -c 20000 /dev/urandom > new")
        for attempt in [lambda: self.checkpointed("rm new", status=None),
                        lambda: self.undo("1", status=None)]:
            self.shell("head -c 20000 /dev/urandom > new")
            before = self.picture()
            for room in range(20):
                self.resize(state, self.pages_used(state) + room)
                done = attempt()
                if done.returncode == 0:
                    break
                self.assertIn("No space left", done.stderr)
                self.assertEqual(self.picture(), before)
            self.assertTrue(2 < room < 19 and not (self.work / "new").exists(), room)
            self.resize(state, 1000)
            self.undo()
            self.assertEqual(self.picture(), before)

    @unittest.skipUnless(IS_ROOT, "it mounts a small file system")
    def test_a_full_workspace(self):
        self.work = self.home / "small"
        self.mount(self.work, "-t", "tmpfs", "-o", "size=1m", "tmpfs")
        self.shell("for name in a b c; do head -c 20000 /dev/urandom > $name; done")
        before = self.picture()
        self.checkpointed("rm a; echo later > b; echo later > c")
        self.resize(self.work, self.pages_used(self.work) + 7)
        self.assertIn("b: No space left", self.undo(status=ERROR).stderr)
        self.assertEqual(self.shell("ls -A; cat b c"), "a\nb\nc\nlater\nlater\n")
        self.resize(self.work, 100)
        self.assertIn("did not finish", self.undo().stdout)
        self.assertEqual(self.picture(), before)

    @unittest.skipUnless(IS_ROOT and shutil.which("mkfs.xfs", path="/usr/sbin:/sbin"),
                         "it mounts an XFS image")
    def test_reflinks(self):
        image, disk = self.root / "image", self.root / "disk"
        subprocess.run(f"truncate -s 320M {image} && mkfs.xfs -q {image}", shell=True, check=True)
        try:
            self.mount(disk, "-o", "loop", image)
        except subprocess.CalledProcessError:
            self.skipTest("this machine cannot mount it")
        self.home, self.work, self.env["HOME"] = disk, disk / "work", str(disk)
        self.work.mkdir()
        self.shell("head -c 20M /dev/urandom > large; sync large")
        before, used = self.picture(), self.pages_used(disk)
        self.checkpointed("echo later | dd of=large conv=notrunc")
        self.undo()
        self.assertEqual(self.picture(), before)
        self.assertLess(self.pages_used(disk) - used, 1000)

        self.shell("""echo later > large
            for clone in ~/.local/state/vault/checkpoints/*/clones/*; do echo x >> $clone; done""")
        self.assertIn("damaged", self.undo("1", status=ERROR).stderr)
        self.assertEqual(self.shell("cat large"), "later\n")


class Undoable(UndoWorld):
    def setUp(self):
        super().setUp()
        self.shell("mkdir src; echo draft > src/draft")

    def run_script(self, script, rules=AUTONOMOUS, flags=(), **options):
        return self.vaultc("run", self.write("~/policy.star", rules), *flags, "--shell", script,
                           **options)

    def asks(self, script, *settings, **options):
        done = self.run_script(script, *settings, status=REFUSED, **options)
        self.assertTrue((self.work / "src/draft").exists())
        return done.stderr

    def test_a_checkpoint_answers(self):
        for script in ["rm -r src", "git reset --hard && git clean -fdx", "find src -delete",
                       "rm -rf src; npm ci --help || true", "name=$(echo src); eval rm -r $name"]:
            self.assertIn("took checkpoint", self.run_script(script).stderr)
            self.assertFalse((self.work / "src").exists())
            self.undo()
            self.assertEqual(self.shell("cat src/draft"), "draft\n")
        self.assertIn("took checkpoint", self.run_script("rm -r src", flags=["--yes"]).stderr)

    def test_what_else_asks_still_does(self):
        for script in ["rm -r src; git push -f", "rm -r src; sudo true"]:
            self.asks(script)
        self.asks("rm -r src", AUTONOMOUS + 'prefix_rule(["rm"], "prompt")')
        self.assertEqual(self.causes(), [])

    def test_forced_pushes_and_publishing_are_held_in_every_process(self):
        self.shell("git init -q --bare remote.git")
        self.write("Makefile", "all:\n\tgit push -qf remote.git main\n")
        self.assertIn("git push", self.run_script("make", status=MAKE_FAILED).stderr)
        self.assertEqual(self.shell("git -C remote.git branch"), "")
        self.run_script("make", AUTONOMOUS.replace("autonomous", "permissive"))

    def test_it_asks_if_the_command_can_change_more_than_the_workspace(self):
        for grant in 'path_rule("~/outside")', 'path_rule("~/outside/*", "write", when = ["rm"])':
            self.assertIn("may also write", self.asks("rm -r src", AUTONOMOUS + grant))
        self.assertIn("bubblewrap", self.asks("rm -r src", AUTONOMOUS, ["--without", "bwrap"]))
        self.run_script("rm -r src", AUTONOMOUS + 'path_rule("~/outside", when = ["make"])')

    def test_it_asks_if_none_can_be_taken(self):
        self.env["VAULTC_CHECKPOINT_SIZE"] = "1K"
        self.assertIn("too large", self.asks("rm -r src"))
        policy = self.home / "policy.star"
        terminal = Terminal(self, self.program, "run", policy, "--", "rm", "-r", "src")
        terminal.expect("run this?")

    def test_it_asks_if_the_command_can_reach_a_socket_of_the_hosts(self):
        rules = AUTONOMOUS + 'path_rule("~/outside", "connect")'
        self.assertIn("may also connect", self.asks("rm -r src", rules))

    def test_it_asks_if_the_checkpoint_lacks_something(self):
        self.write("src/" + "d/" * 201 + "file", "deep")
        self.assertIn("it does not hold", self.asks("rm -r src"))

    def test_it_lets_nothing_by_that_an_allow_would_not(self):
        rule = 'prefix_rule(["rm", "-r"], "prompt", undoable = True)\n'
        self.write("rm", "#!/bin/sh\n").chmod(0o755)
        self.asks("./rm -r src", rule)
        self.write("rules.star", rule.replace('"rm", "-r"', '"mv"'))
        self.vaultc("run", "--", "mv", "src", "away", status=REFUSED)
        self.vaultc("trust", "--yes")
        self.vaultc("run", "--", "mv", "src", "away")

    def test_it_is_only_for_a_prompt(self):
        for decision in "allow", "forbidden":
            rule = f'prefix_rule(["rm"], "{decision}", undoable = True)'
            done = self.run_script("true", rule, status=VAULTC_FAILED)
            self.assertIn("policy.star:1", done.stderr)

    def test_init_writes_the_posture(self):
        self.vaultc("init", "--posture", "autonomous")
        self.assertIn("\nautonomous()\n", self.shell("cat rules.star"))
        self.vaultc("test")
        self.vaultc("trust", "--yes")
        self.assertIn("took checkpoint", self.vaultc("run", "--", "rm", "-r", "src").stderr)

    def test_a_session_starts_with_one(self):
        permissive = AUTONOMOUS.replace("autonomous", "permissive")
        self.run_script("true", permissive, self.session("other"))
        for script in ["python3 -c 'import shutil; shutil.rmtree(\"src\")'", "true",
                       "rm -r .git/refs"]:
            self.run_script(script, flags=self.session())
        self.assertEqual(self.causes(), ["at the start of session one", "before `rm -r .git/refs`"])
        self.assertRegex(self.vaultc("log", "--session", "one").stdout,
                         r"(?s)checkpoint +1.*checkpoint +2")
        self.undo("1")
        self.assertEqual(self.shell("cat src/draft"), "draft\n")

    def test_no_command_of_a_session_gets_ahead_of_its_checkpoint(self):
        self.checkpointed()
        [store] = self.home.glob(".local/state/vault/checkpoints/*")
        line = self.run_line(AUTONOMOUS, self.session())
        with self.locked(store):
            terminals = []
            for command in ["true"], ["rm", "src/draft"]:
                terminals.append(Terminal(self, *line, *command))
                terminals[-1].expect("waiting for another command's checkpoint")
        self.assertEqual([terminal.wait() for terminal in terminals], [0, 0])
        self.undo("2")
        self.assertEqual(self.shell("cat src/draft"), "draft\n")

    def test_only_a_confining_hook_does_not_ask(self):
        def answer(*flags):
            event = {"hook_event_name": "PreToolUse", "session_id": "talk", "cwd": str(self.work),
                     "tool_name": "Bash", "tool_input": {"command": "rm -r src"}}
            said = self.vaultc("hook", "claude", self.write("~/policy.star", AUTONOMOUS), *flags,
                               stdin=json.dumps(event)).stdout
            return json.loads(said)["hookSpecificOutput"]

        self.session("claude-talk")
        self.assertEqual(answer()["permissionDecision"], "ask")
        self.env["VAULTC_CHECKPOINT_SIZE"] = "1K"
        reply = answer("--sandbox")
        self.assertEqual(reply["permissionDecision"], "ask")
        self.assertRegex(reply["permissionDecisionReason"], "too large.*VAULTC_CHECKPOINT_SIZE")
        del self.env["VAULTC_CHECKPOINT_SIZE"]
        reply = answer("--sandbox")
        self.assertEqual(reply["permissionDecision"], "allow")
        self.call("bash", "-c", reply["updatedInput"]["command"])
        self.assertFalse((self.work / "src").exists())
        self.undo()
        self.assertEqual(self.shell("cat src/draft"), "draft\n")

    def test_diff_and_lint_know_it(self):
        plain = 'prefix_rule(["rm", "-r"], "prompt")\n'
        undoable = plain.replace(")", ", undoable = True)")
        files = self.write("old.star", plain), self.write("new.star", undoable)
        self.assertEqual(self.vaultc("diff", *files, status=DIFFERENT).stdout,
                         "looser   rm -r: prompt -> undoable\n")
        both = self.write("both.star", undoable + plain)
        findings = self.json("lint", both, status=FINDINGS)["findings"]
        self.assertEqual([finding["line"] for finding in findings], [1])


unittest.main()
