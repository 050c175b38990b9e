"""A refusal is named unasked, its remedy works when pasted, and a probe goes unmentioned."""

import os
import re
import shlex
import socket
import unittest

from support.world import COMMAND_FAILED, IS_ROOT, NOBODY, World, own_network

own_network()

PERMISSIVE = 'load("@std//postures.star", "permissive")\npermissive()\n'
LOOK_UP = """
    for name in {names}:
        try: socket.getaddrinfo(name, 443)
        except socket.gaierror: pass
        else: sys.exit("it was found")"""


def said(done):
    return [line for line in done.stderr.splitlines() if line.startswith("vaultc:")]


def remedies(done):
    return re.findall(r"to permit it: (.*)", done.stderr)


class Refusals(World):
    def run_words(self, command, rules="", flags=(), **options):
        return self.call(*self.run_line(rules, flags), *shlex.split(command), **options)

    def mended_by(self, command, remedy, rules=""):
        done = self.run_words(command, rules, status=None)
        self.assertNotEqual(done.returncode, 0, command)
        self.assertEqual(remedies(done), [remedy], done.stderr)
        self.assertEqual(said(self.run_words(command, rules + remedy)), [])

    def test_a_write_is_named_though_the_command_succeeds(self):
        done = self.sandboxed("touch ~/outside/a ~/outside/b 2>/dev/null | cat")
        self.assertEqual(said(done), [
            f"vaultc: refused writing {self.home}/outside/a: no rule grants it; "
            'to permit it: path_rule("~/outside", "write")'])

    def test_the_rule_for_a_write_lasts(self):
        self.shell("""cd; mkdir -p .config/old/deep .local/share .cargo/odd/deep 'a[1]*'
                      mkdir -p outside/deep/tmp.Xy12ab; touch notes""")
        for script, path in [
            ("mkdir -p ~/.config/new/x", "~/.config/new"),
            ("mktemp ~/.config/old/deep/XXXXXX.lock", "~/.config/old"),
            ("mkdir -p ~/.local/share/new", "~/.local/share/new"),
            ("mkdir -p ~/.new", "~/.new"),
            ("touch ~/.cargo/odd/deep/x", "~/.cargo/odd"),
            ("sed -i s/a/b/ ~/outside/file", "~/outside"),
            ("rm ~/outside/file", "~/outside"),
            ("touch ~/outside/deep/tmp.Xy12ab/x", "~/outside/deep"),
            ("echo more >> ~/notes", "~/notes"),
            ("touch ~/'a[1]*/x'", r"~/a\\[1]\\*"),
        ]:
            with self.subTest(script):
                self.write("~/script", script)
                self.mended_by("sh ../script", f'path_rule("{path}", "write")')

    def test_a_new_folder_is_not_to_be_made_first(self):
        rule = 'path_rule("~/new", "write")'
        lead = f"vaultc: refused writing {self.home}/new: no rule grants it"
        self.assertEqual(said(self.run_words("mkdir ../new", status=COMMAND_FAILED)), [
            f"{lead} (a grant makes the folder, so give `mkdir` -p); to permit it: {rule}"])
        self.assertEqual(said(self.run_words("mkdir -p ../new", status=COMMAND_FAILED)),
                         [f"{lead}; to permit it: {rule}"])
        self.assertIn("make it first", self.run_words("touch ../new", status=COMMAND_FAILED).stderr)
        self.run_words("mkdir -p ../new", rule)

    def test_a_change_to_gits_config_gets_one_line(self):
        for command, key, remedy in [
            ("git remote add far ../far", "remote.far.url",
             'load("@std//git.star", "git_writes"); git_writes()'),
            ("git config core.pager less", "core.pager", 'path_rule(".git/config", "write")'),
        ]:
            [line] = said(self.run_words(command, status=None))
            self.assertIn(f"it sets {key}; to permit it: ", line)
            self.mended_by(command, remedy)

    def test_some_places_get_no_remedy(self):
        self.shell("mkdir ~/.config; touch ~/.bashrc rules.star .env")
        rules = 'path_rule(".env", decision = "forbidden", justification = "Keep out.")'
        for path, reason in [
            ("/usr/lib/made-up", "belongs to the system"),
            ("~/.config/tool.lock", "too wide"),
            ("~/.bashrc", "runs outside the sandbox"),
            ("~/.ssh/new", "holds credentials"),
            ("rules.star", "part of the policy"),
            ("~/policy.star", "part of the policy"),
            (".env", "Keep out"),
        ]:
            with self.subTest(path):
                done = self.sandboxed(f"true >> {path} || true", rules)
                self.assertIn(reason, done.stderr)
                self.assertEqual(remedies(done), [])

    def test_a_written_restriction_takes_an_exception(self):
        rule = 'path_rule("README", "write", "forbidden", %s)'
        self.write("~/script", "echo more >> README")
        done = self.run_words("sh ../script", rule % "", status=None)
        self.assertEqual(remedies(done), ['unless = ["README"], on that rule'])
        self.run_words("sh ../script", rule % 'unless = ["README"]')

    def test_the_library_is_offered(self):
        call = 'load("@std//{0}.star", "{1}"); {1}({2})'.format
        self.write(".pre-commit-config.yaml", "repos: []")
        self.write("package.json", '{"name": "p", "version": "1.0.0"}')
        self.write("part/package.json", '{"name": "part", "version": "1.0.0"}')
        self.shell("cd part; npm pack --silent --cache ~/other; mkdir -p ~/.cache/pre-commit")
        self.mended_by("strace -o /dev/null true", call("tools", "debugging", ""))
        self.mended_by("git worktree add -q --detach ../trees/a",
                       call("tools", "worktrees", '"~/trees"'))
        self.mended_by("pre-commit install", call("tools", "git_hooks_install", ""),
                       'path_rule("~/.cache/pre-commit")\n')
        self.mended_by("npm install --offline --no-update-notifier ./part/part-1.0.0.tgz",
                       call("node", "node", ""))

    def test_npm_is_offered_the_registry_that_it_could_not_see(self):
        def offered(settings, rules=""):
            self.write("~/.npmrc", settings)
            return remedies(self.run_words("npm view --fetch-retries 0 pad", PERMISSIVE + rules,
                                           status=COMMAND_FAILED))

        self.assertEqual(offered("registry=https://me:word@packages.test/npm/"), [
            'load("@std//node.star", "node"); node(registries = ["packages.test"])'])
        self.assertIn("network_rule(", offered("fund=false")[0])
        hidden = 'path_rule("~/.npmrc", decision = "forbidden")'
        self.assertIn("network_rule(", offered("registry=https://packages.test/", hidden)[0])

    def test_system_calls(self):
        self.write("~/script", "unshare --user true")
        self.mended_by("sh ../script", 'syscall_rule("unshare")')
        done = self.python('libc.chroot(b"/")')
        self.assertIn("chroot: the base profile leaves it out, and it needs priv", done.stderr)

    def test_a_socket(self):
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(str(self.home / "outside/door"))
            os.chmod(self.home / "outside/door", 0o777)
            server.listen()
            self.write("knock.py", """
                import socket
                socket.socket(socket.AF_UNIX).connect("../outside/door")""")
            self.mended_by("/usr/bin/python3 knock.py", 'path_rule("~/outside/door", "connect")')

    def test_hosts_with_no_gateway(self):
        for command in ["curl -s http://one.test", "getent hosts one.test", "ssh one.test"]:
            for flags in [], ["--publish", "8123"]:
                with self.subTest(command=command, flags=flags):
                    done = self.call(*self.run_line(flags=flags), *shlex.split(command),
                                     status=None)
                    self.assertNotEqual(done.returncode, 0)
                    self.assertEqual(remedies(done), ['network_rule("one.test")'])
        done = self.python(LOOK_UP.format(names=["one.test", "one.test"]) + """
    socket.socket().connect_ex(("198.51.100.7", 80))""")
        self.assertEqual(remedies(done),
                         ['network_rule("one.test")', 'network_rule("198.51.100.7", port = 80)'])

    def test_what_reaches_no_host_is_not_reported(self):
        done = self.python("""
            socket.getfqdn()
            socket.socket().connect_ex(("127.0.0.1", 80))
            for port in 53, 80:
                route = socket.socket(type=socket.SOCK_DGRAM)
                assert route.connect_ex(("198.51.100.7", port)) != 0""")
        self.assertEqual(said(done), [])

    def test_many_are_counted_and_all_are_logged(self):
        self.write("~/.config/vault/vault.toml", 'audit_log = "~/audit"')
        names = [f"n{number}.test" for number in range(40)]
        done = self.vaultc("run", "--yes", "--", "getent", "hosts", *names, status=None)
        self.assertEqual(len(remedies(done)), 5)
        self.assertIn("and 35 more refused hosts", done.stderr)
        self.assertEqual((self.home / "audit").read_text().count("no rule allows it"), 40)

    def test_a_name_stays_text(self):
        done = self.python(r"""
            try: os.mkdir("../\x1b[2J\nvaultc: forged")
            except OSError: pass""")
        self.assertNotIn("\x1b", done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1)

    def test_a_lock_matters_only_if_the_command_fails(self):
        rules = 'defaults(sandbox = "read-only")'
        self.shell("touch -d tomorrow README")
        self.assertEqual(said(self.run_words("git status", rules)), [])
        done = self.sandboxed("git add README", rules, status=None)
        self.assertIn("the policy makes the workspace read-only", done.stderr)

    def test_real_programs_that_succeed_say_nothing(self):
        self.write("~/vimrc", "set nocompatible viminfofile=~/.viminfo")
        self.write("a.c", "int main(void) { return 0; }")
        self.write("package.json", '{"scripts": {"test": "node -e 1"}}')
        for command in [
            "/usr/bin/python3 -c 'import json, uuid, getpass; uuid.uuid1(); getpass.getuser()'",
            "npm test", "make a", "git status", "git commit --allow-empty -m x", "id", "ps",
            "curl -s file:///dev/null", "ssh -G one.test", "bash -ic 'history -s x'",
            "vim.tiny -es -u ../vimrc -c wq README",
        ]:
            with self.subTest(command):
                self.assertEqual(said(self.run_words(command, PERMISSIVE, ["--yes"])), [])


@unittest.skipUnless(IS_ROOT, "the tests above already ran as an ordinary user")
class RefusalsAsOrdinaryUser(Refusals):
    user = NOBODY


unittest.main()
