"""What `check --sandbox` answers: a script asks only for what its text shows to be restricted."""

import json
import unittest

from support.world import PROMPT, ROOT, World

PERMISSIVE = 'load("@std//postures.star", "permissive")\npermissive()\n'
CAUTIOUS = 'load("@std//postures.star", "cautious")\ncautious()\n'
TOOLCHAINS = "".join(f'load("@std//{name}.star", "{name}")\n{name}(["registry.test"])\n'
                     for name in ["node", "python", "rust", "go", "jvm", "cpp"])
ANYTHING = 'defaults(command = "allow")\n'


def everyday_scripts():
    lines = (ROOT / "tests/scripts/everyday.txt").read_text().splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("#")]


class Checking(World):
    rules = PERMISSIVE

    def verdicts(self, scripts, flags=("--sandbox",)):
        lines = "".join(json.dumps({"shell": script}) + "\n" for script in scripts)
        policy = [self.write("~/p.star", self.rules)] if self.rules else []
        done = self.vaultc("check", *policy, *flags, "--batch", stdin=lines)
        return dict(zip(scripts, map(json.loads, done.stdout.splitlines()), strict=True))

    def decides(self, decision, *scripts, **options):
        found = {script: verdict["decision"]
                 for script, verdict in self.verdicts(scripts, **options).items()}
        self.assertEqual({script: got for script, got in found.items() if got != decision}, {})


class Everyday(Checking):
    maxDiff = None

    def test_nothing_harmless_asks(self):
        self.decides("allow", *everyday_scripts())

    def test_nor_with_every_toolchain(self):
        self.rules += TOOLCHAINS
        self.write("~/.config/go/env", "GOFLAGS=-mod=mod\n")
        self.decides("allow", *everyday_scripts())

    def test_what_the_text_shows_still_asks(self):
        self.decides("prompt", "source x; rm -rf $dir", "go vet ./... && git reset --hard",
                     "$CC a.c | sudo tee log", "eval \"$x\"; echo x > ~/outside/file",
                     "cd ~/outside; echo x > file",
                     "source x; git clone https://code.test/a", "git -c alias.p=push p -f")
        self.decides("forbidden", "source x; cat < ~/.ssh/key")

    def test_a_dry_run_that_may_be_undone_still_asks(self):
        self.decides("prompt", *(f"npm publish {rest}" for rest in [
            "--dry-run=false", "--dry-run false", "--dry-run --no-dry-run", "--dry-run --no-dry",
            "--dry-run --dry false", "--d", "--tag --dry-run", "--message --dry-run",
            "--dry-run --tag=--no-dry-run", '--dry-run --tag "$x"', "--dry-run -sw=--no-dry-run",
            "-- --dry-run", "--dry-run $more", "--help false", '--dry-run "f$x"', "--dry-run f*"]),
            "yarn publish --dry-run", "npm unpublish --dry-run", "cargo publish --dry-run --what",
            "git rm -f -n --no-dry-run a", "dd of=a --help", "sudo ls --help", "reboot --help")

    def test_an_option_of_npm_that_is_cut_short_may_take_no_value(self):
        self.decides("prompt", "npm --r publish", "npm -pre publish")
        self.decides("allow", "npm --tag publish view", "npm -w publish test")

    def test_the_message_names_the_program_that_matched(self):
        done = self.vaultc("check", self.write("~/p.star", self.rules), "--", "./dd", status=PROMPT)
        self.assertIn("reads as `dd`", done.stdout)

    def test_doubt_asks_without_a_sandbox_or_an_allowing_default(self):
        doubtful = ["source x", "git $verb", "rm $file", 'echo > "$out"', "echo ls | sh"]
        self.decides("allow", *doubtful)
        self.decides("prompt", *doubtful, flags=())
        self.rules = CAUTIOUS
        self.decides("prompt", *doubtful)

    def test_a_builtin_never_starts_so_doubt_about_it_asks(self):
        self.rules = ANYTHING + 'prefix_rule(["kill", "-9"], "forbidden")'
        self.decides("prompt", "kill $signal 1")
        self.decides("allow", "/bin/kill $signal 1")

    def test_what_init_allows_stays_allowed_in_a_pipe(self):
        self.shell(f"touch go.mod package.json Cargo.toml; echo x > ~/.npmrc; {self.program} init")
        self.vaultc("trust", "--yes")
        self.rules = None
        tails = ["| tail -20", "2>&1 | grep -E 'FAIL|ok' | sort | uniq -c", "&& echo ok",
                 "| sed -n 1,9p | awk '{print $1}'", '; echo "exit $?"', "| head -n 5 > out.txt"]
        for flags in [], ["--sandbox"]:
            self.decides("allow", *(f"{command} {tail}" for tail in tails
                                    for command in ["go test ./...", "cargo test", "npm test"]),
                         flags=flags)


class Grants(Checking):
    rules = ANYTHING + """
path_rule("~/.ssh/key", "read", when = [["tool", "other"], ["get", "put"]])
env_rule("MADEUP_TOKEN", when = ["api"])
network_rule("web.test", when = ["curl"])
"""

    def test_bystanders_do_not_count(self):
        self.decides("allow", "tool get | tail -n 3", "cd src && tool get | wc -l; echo $?",
                     "tool get | grep -v key | tee log", "tool get; cat README", "api | jq .name",
                     'cd "$dir" && tool get | grep x', "api | head; echo $HOME $other")

    def test_one_that_names_a_granted_path_does(self):
        self.shell("ln -s ~/.ssh/key link")
        self.decides("prompt", *(f"tool get; {other}" for other in [
            "cat ~/.ssh/key", "cat link", "cd ~/.ssh; tail key", "cat $file", "cat ~/.ssh/*",
            "grep -r x ~", "grep -f ~/.ssh/key x", f"grep -f{self.home}/.ssh/key x",
            "read x < ~/.ssh/key", "echo $(< link)", "sed 'r link' README", "xargs cat",
            "sort --files0-from=list", "awk '{getline < \"link\"}'", "./tail", "PATH=. tail",
            "tail() { make; }; tail", "cat /proc/self/cwd/link", "make"]))

    def test_one_that_could_show_a_granted_variable_does(self):
        self.decides("prompt", *(f"api; {other}" for other in [
            "echo $MADEUP_TOKEN", "x=${MADEUP_TOKEN}; echo $x", "export -p", "set", "env",
            "jq -n env", "awk 'BEGIN {print ENVIRON[n]}'", "cat /proc/self/environ",
            "cat <<E\n$MADEUP_TOKEN\nE"]))

    def test_the_message_names_the_command_as_typed(self):
        done = self.vaultc("check", self.write("~/p.star", self.rules), "--sandbox", "--shell",
                           "make && other put -v", status=PROMPT)
        self.assertIn("`other put -v` has grants", done.stdout)

    def test_hosts_ask_only_where_they_cannot_follow(self):
        self.decides("allow", "curl http://web.test && make")
        self.decides("prompt", "curl http://web.test && make", flags=())
        self.decides("allow", "curl http://web.test | tail", flags=())

    def test_a_tools_settings_ask_only_if_they_hold_something_hidden(self):
        self.rules = PERMISSIVE + TOOLCHAINS
        self.decides("allow", "npm install && make")
        self.write("~/.npmrc", "token")
        self.decides("prompt", "npm install && make")
        cosmetic = "; quieter\r\nfund = false\ninit-author-name=Ada\n"
        for rest in "ignore-scripts=true", "#\rregistry=http://a.test", "#" * 70000 + "\nprefix=/a":
            self.write("~/.npmrc", cosmetic + rest)
            self.decides("prompt", "npm install && make")
        self.write("~/.npmrc", cosmetic)
        self.decides("allow", "npm install && make")

    def test_settings_that_a_written_rule_hides_are_not_opened(self):
        def is_opened(rules):
            policy = self.write("~/p.star", PERMISSIVE + TOOLCHAINS + rules)
            calls = self.call("strace", "-e", "trace=open,openat,openat2", self.program, "check",
                              policy, "--sandbox", "--shell", "npm install && make", status=None)
            return ".npmrc" in calls.stderr

        self.write("~/.npmrc", "fund = false")
        self.assertTrue(is_opened(""))
        self.assertFalse(is_opened('path_rule("~/.npmrc", decision = "forbidden")'))

    def test_npx_does_without_settings_for_a_tool_that_is_installed(self):
        self.rules = PERMISSIVE + TOOLCHAINS
        self.write("~/.npmrc", "//registry.test/:_authToken=made-up")
        self.write("node_modules/.bin/tsc", "")
        self.decides("allow", "npx tsc && make", "cd web && npx -y tsc -p . && make")
        self.decides("prompt", *(f"{command} && make" for command in [
            "npx other", "npx tsc@5", "npx -p other tsc", "npx tsc; npx other", "cd .. && npx tsc",
            'cd "$x" && npx tsc', "npx tsc; npm install"]))
        self.decides("prompt", "npx tsc && make", flags=())

    def test_settings_that_a_script_does_without_stay_hidden(self):
        policy = self.write("~/p.star", PERMISSIVE + TOOLCHAINS)
        self.write("node_modules/.bin/tsc", "")
        for command, settings in ("npx tsc", "_authToken=made-up"), ("npm ci", "# made-up"):
            self.write("~/.npmrc", settings)
            script = f"false && {command}; cat ~/.npmrc; echo ran"
            self.assertEqual(self.vaultc("run", policy, "--shell", script).stdout, "ran\n")


class ManyRules(Checking):
    def test_a_large_policy_decides_as_a_small_one(self):
        self.rules = PERMISSIVE + """
prefix_rule(["tool", ["wipe", "erase"]], "forbidden")
prefix_rule(["git", "own", "-x"], "forbidden")
prefix_rule(["docker", "images"], "forbidden")
prefix_rule(["yarn", "install"], "forbidden")
prefix_rule(["cp", "vault"], "forbidden")
"""
        scripts = [*everyday_scripts(), "tool -v a wipe", "tool ./erase/", "tool $x", "tool wiped",
                   "git -C a own b -x", "git -c alias.a=own a", "docker image ls", "yarn",
                   "cp -v a ./vault", "cp a b", "git filter-repo", "npm pu", "gem push x",
                   "git send-pack -f a b"]
        def decisions():
            return {script: verdict["decision"]
                    for script, verdict in self.verdicts(scripts, flags=()).items()}
        small = decisions()
        self.rules += '[prefix_rule(["tool", "verb%d" % n], "prompt") for n in range(200)]'
        self.assertEqual(decisions(), small)
        self.decides("prompt", "tool -q verb150")


unittest.main()
