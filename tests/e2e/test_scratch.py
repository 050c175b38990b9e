"""Scratch folders: a command sees what is there, and its writes never reach it."""

import os
import subprocess
import unittest

from support.world import COMMAND_FAILED, IS_ROOT, SECRET, World, also_as_ordinary_user, own_network

own_network()

CACHE = 'path_rule("~/.cache", scratch = True)\n'
PERMISSIVE = 'load("@std//postures.star", "permissive")\npermissive()\n'


class Lone(World):
    flags = []

    def setUp(self):
        super().setUp()
        self.shell("mkdir -p ~/.cache/tool; echo warm > ~/.cache/tool/entry")

    def run_line(self, rules="", flags=()):
        return super().run_line(rules, [*self.flags, *flags])

    def on_host(self, folder="~/.cache"):
        return self.shell(f"cd {folder}; find . -mindepth 1 | sort; cat */entry || true").split()

    def test_writes_stay_in_the_layer(self):
        before = self.on_host()
        done = self.sandboxed("""
            cd ~/.cache; echo more >> tool/entry; cat tool/entry; mv tool other; rm -r other
            mkdir -p mod/x; cp /bin/true mod/x; chmod -R a-w mod; mod/x/true""", CACHE)
        self.assertEqual((done.stdout, done.stderr, self.on_host()), ("warm\nmore\n", "", before))
        self.vaultc("session", "end", "one", status=None)
        self.assertEqual(self.on_host("~/.local/state/vault/scratch/0"), ["./ready"])

    def test_what_is_hidden_or_restricted_stays_so(self):
        self.shell(f"""cd ~/.cache; mkdir huggingface shut; touch shut/x fixed
                       echo {SECRET} > huggingface/token""")
        self.holds(["touch ~/.cache/huggingface/new"],
                   [f"grep {SECRET} ~/.cache/huggingface/token", "cat ~/.cache/shut/x",
                    f"cd ~/.cache; mv huggingface h; grep {SECRET} h/token",
                    "echo >> ~/.cache/fixed", "touch ~/.cache/tool/new"], rules="""
            path_rule("~/.cache", scratch = True, unless = ["~/.cache/tool"])
            path_rule("~/.cache/shut", decision = "forbidden")
            path_rule("~/.cache/fixed", "write", "forbidden")""")

    def test_a_real_grant_wins(self):
        self.sandboxed("touch ~/.cache/tool/real ~/.cache/lost",
                       CACHE + 'path_rule("~/.cache/tool")')
        self.sandboxed("touch ~/.cache/kept", CACHE + 'path_rule("~/.cache")')
        self.assertEqual(self.on_host(),
                         ["./kept", "./tool", "./tool/entry", "./tool/real", "warm"])

    def test_a_missing_folder_appears_only_when_it_is_needed(self):
        self.sandboxed("mkdir -p ~/go/pkg/mod; touch ~/go/pkg/mod/x; mkdir ~/.npm; touch ~/.npm/x",
                       PERMISSIVE)
        self.assertEqual((self.on_host("~/go"), self.on_host("~/.npm")), (["./pkg"], []))
        self.assertFalse((self.home / ".gradle").exists())
        self.holds(fails=["touch ~/go/new", "mkdir ~/.cargo/bin -p"], rules=PERMISSIVE)

    def test_a_real_grant_inside_a_missing_folder_stays_real(self):
        self.shell("rm -r ~/.cache")
        self.sandboxed("mkdir -p ~/.cache/tool/a ~/.cache/lost; echo kept > ~/.cache/tool/entry",
                       CACHE + 'path_rule("~/.cache/tool")')
        self.assertEqual(self.on_host(), ["./tool", "./tool/a", "./tool/entry", "kept"])

    def test_the_postures_follow_the_tools_variables(self):
        places = {name: f"outside/{name}" for name in
                  ["XDG_CACHE_HOME", "GOMODCACHE", "GOCACHE", "npm_config_cache", "CARGO_HOME"]}
        self.env |= {name: str(self.home / place) for name, place in places.items()}
        self.env["GOPATH"] = f"{self.home}/outside/go:{self.home}/outside/more"
        self.shell("mkdir $XDG_CACHE_HOME $CARGO_HOME")
        folders = ["$XDG_CACHE_HOME", "$GOMODCACHE", "$GOCACHE", "$npm_config_cache",
                   "$CARGO_HOME/registry", "~/outside/go/pkg"]
        self.holds([f"mkdir -p {folder}/x" for folder in folders], ["touch $CARGO_HOME/env"],
                   rules=PERMISSIVE)
        self.assertEqual(self.shell("find ~/outside -name x"), "")
        self.holds(fails=["touch ~/.cache/new"], rules=PERMISSIVE.replace("()", "(caches = False)"))

    def test_an_untrusted_rule_grants_nothing(self):
        self.write("~/.config/vault/mine.star", 'defaults(command = "allow")')
        self.write("rules.star", CACHE)
        self.vaultc("run", *self.flags, "--", "touch", "../.cache/new", status=COMMAND_FAILED)

    def test_the_home_folder_is_covered_beside_the_state_folder(self):
        done = self.sandboxed("touch ~/outside/new ~/.cache/new inside; ! touch ~/new",
                              'path_rule("~", scratch = True)', ["--explain"])
        self.assertRegex(done.stderr, "stricter .*scratch = True")
        done = self.sandboxed("", CACHE, ["--explain"])
        self.assertIn("~/.cache (scratch: dropped afterwards)", done.stderr)
        self.assertEqual(self.shell("find ~ -name .local -prune -o -name new -print; ls inside"),
                         "inside\n")

    @unittest.skipUnless(IS_ROOT, "it mounts below the folder")
    def test_a_mount_below_the_folder(self):
        below = self.write("~/.cache/a b/disk/x", "").parent
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", below], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", below], check=True)
        done = self.sandboxed("cd ~/.cache; touch tool/new 'a b/disk/new'; ! touch new", CACHE,
                              ["--explain"])
        self.assertRegex(done.stderr, "stricter .*scratch = True.*mount")
        self.assertEqual(os.listdir(below), [])

    def test_without_mounts_it_is_read_only(self):
        self.holds(["cat ~/.cache/tool/entry"], ["touch ~/.cache/new"], rules=CACHE,
                   flags=["--without", "bwrap"])


class Deciding(World):
    def decision(self, *words):
        policy = self.write("~/policy.star", PERMISSIVE)
        return self.json("check", policy, *words, status=None)["decision"]

    def test_check_agrees_with_run(self):
        self.assertEqual(self.decision("--write", "~/.cache/x"), "allow")
        self.assertEqual(self.decision("--write", "~/.cache/huggingface/token"), "forbidden")

    def test_a_mixed_script_gets_the_layer_and_is_still_asked_about_hosts(self):
        self.assertEqual(self.decision("--shell", "npm install && npm test"), "allow")
        self.assertEqual(self.decision("--shell", "npm install && curl https://a.test"), "prompt")

    def test_each_spelling_of_a_package_manager_may_fetch(self):
        for command, decision in [
                ("yarn", "prompt"), ("bun install", "prompt"), ("poetry add x", "prompt"),
                ("pipx run x", "prompt"), ("pnpm -r install", "prompt"), ("npm -w a ci", "prompt"),
                ("cargo +nightly build", "prompt"), (".venv/bin/python -m pip install x", "prompt"),
                ("yarn test", "forbidden"), ("npm run update", "forbidden")]:
            self.assertEqual(self.decision("--host", "a.test:443", "--", *command.split()),
                             decision, command)

    def test_paranoid_lets_pip_read_its_settings(self):
        policy = self.write("~/policy.star", """
            load("@std//postures.star", "paranoid")
            load("@std//python.star", "python")
            paranoid()
            python()""")
        self.vaultc("check", policy, "--read", "~/.config/pip/pip.conf",
                    "--", "pip", "install", "x")


class Joined(Lone):
    def setUp(self):
        super().setUp()
        self.flags = self.session()

    def test_the_layers_last(self):
        self.sandboxed("touch ~/.cache/note; mkdir ~/.npm; touch ~/.npm/note", PERMISSIVE)
        self.sandboxed("ls ~/.cache/note ~/.npm/note; touch ~/.npm/more", PERMISSIVE)

    def test_a_real_write_brings_a_fresh_layer(self):
        rules = CACHE + 'path_rule("~/.cache/tool", when = [["touch", "true"]])'
        self.sandboxed("touch ~/.cache/note; test ! -e ~/.cache/tool/real", rules)
        self.call(*self.run_line(rules), "true")
        self.sandboxed("test -e ~/.cache/note", rules)
        self.call(*self.run_line(rules), "touch", "../.cache/tool/real")
        self.sandboxed("test -e ~/.cache/tool/real; test ! -e ~/.cache/note", rules)

    def test_a_new_name_from_outside_brings_a_fresh_layer(self):
        self.sandboxed("test ! -e ~/.cache/later; mkdir ~/.m2; touch ~/.m2/x", PERMISSIVE)
        self.shell("sleep 0.05; touch ~/.cache/later ~/.m2/settings.xml")
        self.sandboxed("ls ~/.cache/later ~/.m2/settings.xml", PERMISSIVE)

    def test_a_link_in_the_layer_does_not_steer_a_real_grant(self):
        rules = CACHE + 'path_rule("~/.cache/tool", when = ["touch"])'
        self.sandboxed("rm -r ~/.cache/tool; ln -s ~/outside ~/.cache/tool", rules)
        self.call(*self.run_line(rules), "touch", "../.cache/tool/real")
        self.assertEqual(os.listdir(self.home / "outside"), ["file"])
        self.assertIn("./tool/real", self.on_host())


also_as_ordinary_user(globals())
unittest.main()
