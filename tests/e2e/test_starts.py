"""Programs judged as they start. `tool` is a stub that writes its arguments to the file `ran`."""

import os
import signal
import subprocess
import unittest

from support.world import (ERROR, PROMPT, REFUSED, TEST_FAILED, Terminal, World,
                           also_as_ordinary_user, eventually)

ANYTHING = 'defaults(command = "allow")\n'
WHY = "Ask the owner."
WIPE = f'prefix_rule(["tool", "wipe"], "%s", justification = "{WHY}"%s)\n'
EVERYWHERE = WIPE % ("forbidden", ", children = True")
WRITTEN = WIPE % ("forbidden", "")
ASKS = WIPE % ("prompt", "")
ASKS_EVERYWHERE = WIPE % ("prompt", ", children = True")

# Takes the listener that a process can have, as some containers do, and then runs its arguments.
HOLD_THE_LISTENER = """
import ctypes, os, platform, struct, sys
libc = ctypes.CDLL(None)
allow_all = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0x7FFF0000))
no_new_privs, set_filter, new_listener = 38, 1, 8
libc.prctl(no_new_privs, 1, 0, 0, 0)
seccomp = {"x86_64": 317, "aarch64": 277}[platform.machine()]
program = struct.pack("HP", 1, ctypes.addressof(allow_all))
assert libc.syscall(seccomp, set_filter, new_listener, program) >= 0
sys.exit(os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:]))
"""


class Starting(World):
    def setUp(self):
        super().setUp()
        self.stub("~/bin/tool", f'#!/bin/sh\necho "$1" >> {self.work}/ran\n')
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"

    def stub(self, name, text):
        self.write(name, text).chmod(0o755)

    def ran(self):
        """What the stub has been given since the last call."""
        log = self.work / "ran"
        words = log.read_text().split() if log.exists() else []
        log.unlink(missing_ok=True)
        return words

    def line(self, rules, script, *flags):
        return [self.program, "run", self.write("~/p.star", ANYTHING + rules), *flags,
                "--shell", script]

    def script(self, rules, script, *flags):
        return self.call(*self.line(rules, script, *flags), status=None)

    def python_script(self, code):
        prelude = "import ctypes, os, resource, subprocess, threading, time\n"
        return "python3 " + str(self.write("~/code.py", prelude + code))

    def stops(self, rules, *scripts, flags=()):
        for script in scripts:
            with self.subTest(script):
                self.call("bash", "-c", script, status=None)
                self.assertEqual(self.ran(), ["wipe"])
                done = self.script(rules, "echo began; " + script, *flags)
                self.assertEqual((done.stdout[:5], self.ran()), ("began", []), done.stderr)
                self.assertEqual(done.stderr.count(WHY), 1, done.stderr)

    def lets_run(self, rules, *scripts, flags=()):
        for script in scripts:
            with self.subTest(script):
                done = self.script(rules, script, *flags)
                self.assertEqual((done.returncode, done.stderr, self.ran()), (0, "", ["wipe"]))


class Children(Starting):
    def test_a_build_cannot_hide_it(self):
        self.write("Makefile", "all:\n\ttool -v wipe || tool wipe\nwipe:\n\ttool wipe\n")
        self.stops(EVERYWHERE, "make -s wipe")
        self.stops(EVERYWHERE, "make -s wipe", flags=self.session())
        self.lets_run(WRITTEN, "make -s wipe")

    def test_every_name_counts(self):
        self.shell("""
            ln -s ~/bin/tool second; ln -s second first; mkdir sub
            mv ~/bin/tool ~/bin/real; ln -s real ~/bin/tool""")
        self.stub("by-line", f"#!{self.home}/bin/tool wipe\n")
        self.stub("by-two-lines", "#! ./by-line\n")
        self.stub("by-env", "#!/usr/bin/env -S tool wipe\n")
        self.stops(EVERYWHERE, "./first wipe", "cd sub; ../sub/../first wipe", "./by-line",
                   "./by-two-lines", "./by-env", "(exec -a other ./first wipe)")

    def test_a_link_to_a_plain_binary_gets_more_than_a_look(self):
        self.shell("mkdir real; cp /bin/echo real/tool; ln -s real/tool link")
        done = self.script(EVERYWHERE, "./link show; ./link wipe")
        self.assertEqual((done.stdout, WHY in done.stderr), ("show\n", True))

    def test_a_binary_that_becomes_a_script_or_is_reached_through_proc(self):
        self.shell("cp /bin/true changing; ln -s ~/bin/tool first; ln -s /proc/self/cwd here")
        self.write("script", f"#!{self.home}/bin/tool wipe\n")
        self.stops(EVERYWHERE, "cat /bin/true > changing; ./changing;"
                               "cat script > changing; ./changing",
                   "/proc/self/cwd/first wipe", "./here/first wipe")

    def test_a_glob_on_the_folder_meets_the_real_one(self):
        self.shell("cp /bin/echo ~/bin/other; ln -s ~/bin folder")
        rules = f'prefix_rule([glob("{self.home}/bin/*")], "forbidden", children = True)'
        done = self.script(rules, "./folder/other hello")
        self.assertEqual((done.stdout, "forbidden by" in done.stderr), ("", True))

    def test_every_way_to_start(self):
        tool = f"'{self.home}/bin/tool'"
        at = "ctypes.CDLL(None).execveat(%s, (ctypes.c_char_p * 3)(b'x', b'wipe'), None, 0)"
        for code in [
                "subprocess.run(['tool', 'wipe'])",
                f"os.waitpid(os.posix_spawn({tool}, ['x', 'wipe'], {{}}), 0)",
                f"os.execve(os.dup2(os.open({tool}, 0), 9), ['x', 'wipe'], {{}})",
                f"os.execv('/proc/self/fd/%d' % os.dup2(os.open({tool}, 0), 9), ['x', 'wipe'])",
                at % f"os.dup2(os.open('{self.home}/bin', 0), 9), b'tool'",
                f"threading.Thread(target=os.execv, args=[{tool}, ['x', 'wipe']]).start()",
                f"os.execv({tool}, ['x', 'wipe', *['a' * 100_000] * 9, *['b'] * 50_000])"]:
            self.stops(EVERYWHERE, self.python_script(code))

    def test_the_restricted_word_may_come_last(self):
        code = "subprocess.run(['tool', *['a' * 9] * 60_000, '%s'])"
        self.assertIn(WHY, self.script(EVERYWHERE, self.python_script(code % "wipe")).stderr)
        self.assertEqual(self.ran(), [])
        self.script(EVERYWHERE, self.python_script(code % "show"))
        self.assertEqual(self.ran(), ["a" * 9])

    def test_it_fails_with_eacces_and_so_does_what_cannot_be_read(self):
        done = self.script(EVERYWHERE, self.python_script("""
try: subprocess.run(["tool", "wipe"])
except OSError as error: print(error.errno)
libc = ctypes.CDLL(None, use_errno=True)
libc.execv(b"/bin/sh", ctypes.c_void_p(8))
print(ctypes.get_errno())"""))
        self.assertEqual(done.stdout.split(), ["13", "13"])
        self.assertIn("cannot be read", done.stderr)

    def test_what_only_looks_like_it_runs(self):
        self.shell("mkdir real; ln -s real tool; cp /bin/true real/other")
        self.write("Makefile", "all:\n\tfalse && tool wipe; ./tool/other wipe; tool wipe --dry\n")
        rules = WIPE % ("forbidden", ', children = True, unless = [["tool", "wipe", "--dry"]]')
        false_name = self.python_script("os.execv('/bin/true', ['tool', 'wipe'])")
        self.lets_run(rules, "make -s && " + false_name)

    def test_a_module_an_alias_and_the_loader(self):
        self.write("tool.py", "open('ran', 'w').write('wipe')")
        self.write("Makefile", "all:\n\tpython3 -m tool wipe\n")
        self.stops(EVERYWHERE, "make -s")
        self.shell("git config alias.look status")
        self.write("Makefile", "a:\n\tgit look\nb:\n\tld.so /usr/bin/git status\n")
        for target in "ab":
            self.call("make", target)
            done = self.script('prefix_rule(["git", "status"], "forbidden", children = True)',
                               "make " + target)
            self.assertNotIn("On branch", done.stdout)
            self.assertIn("forbidden by", done.stderr)

    def test_a_script_behind_its_interpreters_options(self):
        self.write("sub/tool", "import sys; open('ran', 'w').write(sys.argv[1])")
        self.write("other.py", "open('ran', 'w').write('wipe')")
        for options in "", "-u --", "-W ignore -Wignore":
            self.write("Makefile", f"all:\n\tpython3 {options} sub/tool wipe\n")
            self.stops(EVERYWHERE, "make -s")
        self.lets_run(EVERYWHERE, *(f"python3 {start} tool wipe"
                                    for start in ["-u other.py", "-um other", "-mother"]))

    def test_a_program_of_many_names_is_the_one_that_it_is_called_by(self):
        self.shell("cp /bin/echo busybox; mkdir applets; ln -s ../busybox applets/say")
        self.assertEqual(self.script(EVERYWHERE, "applets/say tool wipe").stdout, "tool wipe\n")
        for words, rules in [("'tool', 'wipe'", EVERYWHERE),
                             ("'busybox.static', 'tool', 'wipe'", EVERYWHERE),
                             ("'say', 'wipe'", EVERYWHERE.replace('"tool", "wipe"', '"busybox"'))]:
            done = self.script(rules, self.python_script(f"os.execv('busybox', [{words}])"))
            self.assertEqual((done.stdout, WHY in done.stderr), ("", True), words)

    def test_an_autoconf_project_builds(self):
        self.write("configure.ac", "AC_INIT([hi], [1])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\n"
                                   "AC_OUTPUT\n")
        self.write("Makefile.in", "hi: hi.c\n\t@CC@ -o hi hi.c\n")
        self.write("hi.c", '#include <stdio.h>\nint main(void) { puts("built"); }\n')
        rules = EVERYWHERE + 'prefix_rule(["rm", "-r"], "forbidden")'
        done = self.script(rules, ". /dev/null; autoconf && ./configure -q && make -s && ./hi")
        self.assertEqual((done.stdout, done.stderr), ("built\n", ""))

    def test_it_holds_for_what_a_session_keeps_running_and_is_logged(self):
        self.stub("later", "#!/bin/sh\n"
                  "until [ -e go ]; do sleep 0.02; done; tool wipe; tool done\n")
        self.script(EVERYWHERE, "./later >/dev/null 2>&1 &", *self.session())
        self.write("go", "")
        eventually((self.work / "ran").exists, "the script went on")
        self.assertEqual(self.ran(), ["done"])
        refusals = "log", "--session", "one", "--refused"
        eventually(lambda: "tool wipe" in self.vaultc(*refusals).stdout, "the refusal was logged")

    def test_nothing_starts_once_the_supervisor_has_gone(self):
        # A lone command is ended with it, and one in a session by the keeper, which is stopped
        # here.
        flags = self.session()
        script = self.python_script("""
print(flush=True)
for _ in range(1500):
    if os.path.exists("go"): break
    time.sleep(0.02)
try: os.execv("/bin/echo", ["echo", "started"])
except OSError: print("failed")""")
        with subprocess.Popen(self.line(EVERYWHERE, script, *flags), stdout=subprocess.PIPE,
                              text=True, **self.process_options()) as run:
            run.stdout.readline()
            keeper = self.json("session", "list")["sessions"][0]["supervisor"]
            os.kill(keeper, signal.SIGSTOP)
            try:
                run.kill()
                run.wait()
                self.write("go", "")
                self.assertNotIn("started", run.stdout.read())
            finally:
                os.kill(keeper, signal.SIGCONT)


class Doubt(Starting):
    def test_every_restriction_holds_along_the_scripts_own_line(self):
        self.write("setup", "tool wipe\n")
        self.shell("ln -s ~/bin/tool link")
        self.stops(WRITTEN, "tool $(echo wipe)", ". ./setup", "cat setup | sh",
                   'eval "$(cat setup)"', "echo wipe | xargs tool",
                   "l=./link; env A=1 timeout 9 $l wipe",
                   "t=tool; find README -exec $t wipe ';'", "x=sh; $x setup",
                   'v=wipe; bash -c "sh -c \'tool $v\'"',
                   "v=wipe; (setsid -f sh -c \"sleep 0.05; tool $v\") | cat",
                   'c="tool wipe"; git -c core.editor="$c" commit --amend')

    def test_the_line_ends_at_a_program_that_does_its_own_work(self):
        self.write("Makefile", "all:\n\ttool wipe\n")
        self.write("job.py", "import os; os.system('tool wipe')")
        self.stub("configure", "#!/bin/sh\ntool wipe\n")
        self.stub("~/bin/xvfb-run", '#!/bin/sh\n"$@"; tool wipe\n')
        self.write("activate", "")
        self.lets_run(WRITTEN, *(". ./activate; " + command for command in [
            "make -s", "timeout 9 make -s", "python3 -m job", "./configure", "xvfb-run true"]))

    def test_a_process_cannot_change_its_lineage(self):
        done = self.script(WRITTEN, "v=wipe; ulimit -x 0; ulimit -Sx 0; prlimit --locks=0 -p $$;"
                                    "ulimit -n 99 && ulimit -a >/dev/null && tool show; tool $v")
        self.assertEqual(self.ran(), ["show"], done.stderr)

    def test_a_late_prompt_with_no_terminal(self):
        done = self.script(ASKS, "tool show; tool $(echo wipe) 'a b'; tool after")
        self.assertEqual(self.ran(), ["show", "after"])
        self.assertRegex(done.stderr, f"`tool wipe 'a b'`.*p.star:2: {WHY}.*by itself")

    def test_yes_answers_only_for_the_scripts_own_prompts(self):
        self.write("Makefile", "all:\n\ttool wipe\n")
        self.lets_run(ASKS, "tool $(echo wipe)", flags=["--yes"])
        self.stops(WRITTEN, "tool $(echo wipe)", flags=["--yes"])
        self.write("setup", "tool wipe\n")
        self.stops(ASKS_EVERYWHERE, "make -s", "sh setup", flags=["--yes"])

    def test_an_approval_covers_what_was_shown_and_no_more(self):
        self.write("setup", "tool wipe other\n")
        self.lets_run(ASKS_EVERYWHERE, "tool wipe a", "x='a b'; timeout 9 tool wipe $x",
                      "find README .git/HEAD -exec tool wipe {} +", flags=["--approved"])
        done = self.script(ASKS, ". ./setup; tool wipe a", "--approved")
        self.assertEqual(self.ran(), ["wipe"])
        self.assertIn("`tool wipe other`", done.stderr)

    def test_an_approval_covers_the_programs_other_names_but_no_other_program(self):
        self.shell("cp ~/bin/tool ~/bin/other; ln -s tool ~/bin/link")
        self.write("Makefile", "all:\n\tother wipe\n")
        rules = ASKS_EVERYWHERE.replace('"tool"', '["tool", "link", "other"]')
        done = self.script(rules, "link wipe && make -s", "--approved")
        self.assertEqual(self.ran(), ["wipe"])
        self.assertIn("`other wipe`", done.stderr)

    def test_a_late_prompt_on_the_terminal_is_asked_once(self):
        script = "v=wipe; tool $v a; tool $v a; tool $v b; tool $v b; echo over"
        terminal = Terminal(self, *self.line(ASKS, script))
        self.assertIn("`tool wipe a` is about to start", terminal.expect("Let it?"))
        terminal.send("y\n")
        self.assertIn("`tool wipe b` is about to start", terminal.expect("Let it?"))
        terminal.send("n\n")
        self.assertNotIn("Let it?", terminal.expect("over"))
        self.assertEqual((terminal.wait(), self.ran()), (0, ["wipe", "wipe"]))


class WithoutListener(Starting):
    def test_doubt_asks_and_children_hold_only_at_launch(self):
        self.write("Makefile", "all:\n\ttool wipe\n")
        holder = ["python3", self.write("~/hold.py", HOLD_THE_LISTENER)]
        for wrapper, flags in (holder, []), ([], ["--without", "listener"]):
            self.call(*wrapper, *self.line(WRITTEN, "tool $(echo show)", *flags), status=REFUSED)
            done = self.call(*wrapper, *self.line(EVERYWHERE, "make -s", "--explain", *flags))
            self.assertEqual(self.ran(), ["wipe"])
            self.assertIn("holds only at launch", done.stderr)
            self.assertRegex(done.stderr, "at-launch .*tool")
        self.call(*holder, self.program, "check", self.home / "p.star", "--sandbox", "--shell",
                  "tool $verb", status=PROMPT)


also_as_ordinary_user(globals())


class Tools(World):
    def test_only_a_restriction_takes_it(self):
        done = self.vaultc("check", self.write("p.star", 'prefix_rule(["a"], children = True)'),
                           "--", "a", status=ERROR)
        self.assertIn("only for a restriction", done.stderr)

    def test_the_assertion(self):
        test = 'def test_it():\n    assert_child("env tool -v wipe", "forbidden")\n' \
               '    assert_child("anything else", "allow")\n'
        self.vaultc("test", self.write("p.star", EVERYWHERE + test))
        done = self.vaultc("test", self.write("p.star", WRITTEN + test), status=TEST_FAILED)
        self.assertIn("no rule with `children = True`", done.stdout + done.stderr)

    def test_diff_and_lint_tell_the_two_kinds_apart(self):
        before, after = self.write("a.star", EVERYWHERE), self.write("b.star", WRITTEN)
        self.assertEqual(self.vaultc("diff", before, after, status=None).stdout,
                         "looser   child tool wipe: forbidden -> allow\n")
        wider = 'prefix_rule(["tool"], "forbidden", justification = "No.")\n'
        for rule, is_idle in (WRITTEN, True), (EVERYWHERE, False):
            done = self.vaultc("lint", self.write("p.star", wider + rule), status=None)
            self.assertEqual("p.star:2" in done.stdout + done.stderr, is_idle)

    def test_grades(self):
        policy = self.write("p.star", EVERYWHERE)
        for target, grade in [("plan", "exact"), ("codex", "at-launch"), ("seatbelt", "at-launch"),
                              ("bwrap", "at-launch")]:
            done = self.vaultc("compile", policy, "--target", target, "--strict")
            self.assertRegex(done.stderr, grade + " .*children = True")


class ProtectedBranches(World):
    def setUp(self):
        super().setUp()
        self.policy = self.write("~/p.star", ANYTHING + 'load("@std//git.star", "git_protect")\n'
                                 'git_protect(["main", "release/*"])')
        self.shell("""
            git init -q --bare .git/far; git remote add origin .git/far
            git branch fix; git branch release/1; git tag v1; git push -qu origin main fix release/1
            git commit -q --allow-empty -m second; git branch -f fix; git branch -f release/1""")

    def protected_refs(self):
        return self.shell("git -C .git/far for-each-ref refs/heads/main refs/heads/release")

    def test_it_agrees_with_git(self):
        pushes = ["", "origin", "origin HEAD", "-u origin @", "origin main", "origin fix",
                  "origin +fix:main", "origin main:fix", "origin HEAD:refs/heads/release/1",
                  "origin :release/1", "-d origin release/1", "origin heads/main", "--all",
                  "--mirror", "origin :", "origin 'refs/heads/*:refs/heads/*'", "--tags",
                  "origin tag v1", "origin fix:refs/tags/main", "-n origin main",
                  "-o main origin fix"]
        settings = ["git config push.default matching", "git config remote.origin.push HEAD:main",
                    "git config push.default upstream; git branch -qu origin/main",
                    "git config remote.origin.push refs/heads/fix:refs/heads/main",
                    "git config remote.origin.push 'refs/heads/fix*:refs/heads/main*'",
                    "git config -f ~/more remote.origin.push fix:main; "
                    "git config include.path '~/more'"]
        before = self.protected_refs()
        for setup, words in [("true", pushes), ("git checkout -q fix", pushes[:4]),
                             ("git config remote.origin.push main:fix", ["", "origin main"]),
                             *((f"git checkout -q fix; {setting}", ["", "origin fix"])
                               for setting in settings)]:
            for command in (f"git push {rest}" for rest in words):
                with self.subTest(f"{setup}; {command}"), self.disposable_home():
                    self.shell(setup)
                    verdict = self.json("check", self.policy, "--shell", command, status=None)
                    self.call("sh", "-c", command, status=None)
                    is_changed = self.protected_refs() != before
                    self.assertEqual(verdict["decision"], "forbidden" if is_changed else "allow")

    def test_variables_and_conditional_includes_count_at_the_start(self):
        self.shell("""git clone -q . copy; git -C copy remote set-url origin $PWD/.git/far
            git checkout -q fix; git config alias.ship push; mkdir -p other/git
            git config -f other/git/config remote.origin.push HEAD:main
            cp other/git/config other/.gitconfig
            git config -f ~/work user.name Worker
            git config --global includeIf.gitdir:/.path work""")
        before = self.protected_refs()
        for command in ["GIT_DIR=copy/.git git push",
                        "GIT_CONFIG_GLOBAL=$PWD/other/git/config git push",
                        "XDG_CONFIG_HOME=$PWD/other git push", "HOME=$PWD/other git push",
                        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.push "
                        "GIT_CONFIG_VALUE_0=@:main git push",
                        "git -c remote.origin.push=HEAD:main ship"]:
            with self.subTest(command):
                with self.disposable_home():
                    self.shell(command)
                    self.assertNotEqual(self.protected_refs(), before)
                job = self.write("job", command)
                done = self.vaultc("run", self.policy, "--", "sh", job, status=None)
                self.assertIn("This branch is protected", done.stderr)
        self.vaultc("run", self.policy, "--shell", "git -c user.name=A ship")
        self.shell("cp other/git/config ~/work")
        done = self.vaultc("run", self.policy, "--", "git", "ship", status=None)
        self.assertIn("may update", done.stderr)
        self.assertEqual(self.protected_refs(), before)

    def test_the_branch_is_the_one_at_the_start(self):
        before = self.protected_refs()
        self.write("Makefile", "all:\n\tgit -C . push\n")
        for script in ["make",
                       "git checkout -q fix && git push -q && git checkout -q main && git push",
                       "git clone -q -b main .git/far /tmp/copy; cd /tmp/copy; git push"]:
            done = self.vaultc("run", self.policy, "--shell", script, status=None)
            self.assertIn("This branch is protected", done.stderr)
        self.assertEqual(self.protected_refs(), before)
        self.assertEqual(self.shell("git -C .git/far rev-parse fix"),
                         self.shell("git rev-parse fix"))


unittest.main()
