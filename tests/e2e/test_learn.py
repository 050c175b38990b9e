"""`vaultc learn`, on real package managers with mock registries, and what "always" saves."""

import hashlib
import io
import json
import tarfile
import unittest
import zipfile

from network_mocks import PAGES, NetworkWorld, Web, fetch
from support.world import (ALLOW, ERROR, IS_ROOT, NOBODY, PROMPT, REFUSED, SECRET, SUCCESS,
                           Terminal, World)

REGISTRY = "registry.example.com"
MAY_NOT_RUN = 1
PARANOID = 'load("@std//postures.star", "paranoid")\nparanoid()\n'
ASKED = []  # of the mock, by anybody
Web.log_message = lambda self, *_: ASKED.append(self.path)


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def rules_in(policy):
    return [line for line in policy.splitlines() if line and not line.startswith(("#", "load("))]


class Learning(NetworkWorld):
    def setUp(self):
        super().setUp()
        ASKED.clear()

    def home_files(self):
        return {path for path in self.home.rglob("*")
                if not path.is_relative_to(self.work) and ".local/state" not in str(path)
                and path.name != ".local"}

    def learn(self, *words, **options):
        """Gives what it prints, which must pass for a policy that a person would commit."""
        policy = self.vaultc("learn", *words, **options).stdout
        file = self.write(".git/learnt.star", policy)
        self.vaultc("lint", "--strict", file)
        self.vaultc("fmt", "--check", file)
        return policy

    def runs_clean(self, policy, *command):
        self.write("rules.star", policy)
        self.vaultc("trust", "--yes")
        done = self.vaultc("run", "--", *command)
        self.assertNotIn("vaultc:", done.stderr)
        self.assertEqual(rules_in(self.learn("--", *command)), [])
        return done.stdout


class RealTools(Learning):
    user = NOBODY if IS_ROOT else None

    def test_npm_with_nobody_to_ask(self):
        package = {"name": "madeup", "version": "1.0.0"}
        PAGES["/madeup.tgz"] = tarball({"package/package.json": json.dumps(package)})
        package["dist"] = {"tarball": f"http://{REGISTRY}/madeup.tgz",
                           "shasum": hashlib.sha1(PAGES["/madeup.tgz"]).hexdigest()}
        PAGES["/madeup"] = json.dumps({"name": "madeup", "dist-tags": {"latest": "1.0.0"},
                                       "versions": {"1.0.0": package}}).encode()
        self.write("package.json", '{"dependencies": {"madeup": "1"}}')
        self.write(".npmrc", f"registry=http://{REGISTRY}/\naudit=false\nfetch-retries=0\n"
                             "update-notifier=false\n")
        policy = self.learn("--", "npm", "install")
        self.assertEqual(ASKED, [])
        self.assertEqual(rules_in(policy), [
            "cautious()", 'prefix_rule(["npm", "install"])',
            f'node(registries = ["{REGISTRY}:80"], npmrc = False)'])
        self.assertIn("added 1 package", self.runs_clean(policy, "npm", "install"))

    def test_pip_with_a_person_to_ask(self):
        wheel = io.BytesIO()
        with zipfile.ZipFile(wheel, "w") as archive:
            for name, text in {"METADATA": "Metadata-Version: 2.1\nName: madeup\nVersion: 1\n",
                               "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
                               "RECORD": ""}.items():
                archive.writestr(f"madeup-1.dist-info/{name}", text)
        PAGES["/madeup-1-py3-none-any.whl"] = wheel.getvalue()
        command = ["pip", "install", "--disable-pip-version-check", "--no-index", "--upgrade",
                   "--target", "vendor", f"http://{REGISTRY}/madeup-1-py3-none-any.whl"]
        terminal = Terminal(self, "sh", "-c", '"$@" > learnt', "sh", self.program, "learn", "--",
                            *command)
        terminal.expect(f"connect to {REGISTRY}:80")
        terminal.expect("N]")
        self.assertEqual(ASKED, [])
        terminal.send("y\n")
        terminal.expect("Successfully installed")
        self.assertEqual(terminal.wait(), SUCCESS)
        policy = (self.work / "learnt").read_text()
        self.assertEqual(rules_in(policy), ["cautious()", 'prefix_rule(["pip", "install"])',
                                            f'python(registries = ["{REGISTRY}:80"])'])
        self.assertIn("Successfully installed", self.runs_clean(policy, *command))
        self.vaultc("lint", "--strict")

    def test_cargo_from_a_policy_that_grants_nothing(self):
        crate = tarball({"madeup-1.0.0/Cargo.toml": '[package]\nname="madeup"\nversion="1.0.0"\n',
                         "madeup-1.0.0/src/lib.rs": ""})
        PAGES["/config.json"] = json.dumps({"dl": f"http://{REGISTRY}/crates"}).encode()
        PAGES["/crates/madeup/1.0.0/download"] = crate
        PAGES["/ma/de/madeup"] = json.dumps({"name": "madeup", "vers": "1.0.0", "deps": [],
                                             "features": {},
                                             "cksum": hashlib.sha256(crate).hexdigest()}).encode()
        self.write("Cargo.toml", '[package]\nname="p"\nversion="0.1.0"\n[dependencies]\nmadeup="1"')
        self.write("src/lib.rs", "")
        self.write(".cargo/config.toml", f"""
            source.crates-io.replace-with = "mock"
            source.mock.registry = "sparse+http://{REGISTRY}/"
            unstable.sparse-registry = true""")
        self.env["RUSTC_BOOTSTRAP"] = "1"  # before 1.68, Cargo has such registries only with this
        start = 'defaults(command = "prompt")\n'
        self.write("rules.star", start)
        self.vaultc("trust", "--yes")
        before = self.home_files()
        policy = self.learn("--allow-host", f"{REGISTRY}:80", "--", "cargo", "build")
        self.assertEqual(self.home_files(), before)
        self.assertEqual(rules_in(policy), ['prefix_rule(["cargo", "build"])',
                                            f'rust(registries = ["{REGISTRY}:80"])'])
        self.shell("rm -r target Cargo.lock")
        self.runs_clean(start + policy, "cargo", "build")

    def test_make_is_followed_past_its_first_write(self):
        self.write("Makefile", f"""\
            all:
            \tmkdir -p ~/.madeup/objects/12 ~/.local/share/other/db
            \ttouch ~/.madeup/objects/12/a.o ~/.madeup/build.lock && rm ~/.madeup/build.lock
            \techo x > ~/.local/share/other/db/index && cat ~/.local/share/other/db/index
            \techo more >> ~/outside/file
            \t{fetch('web.test:8080')}
            """)
        before = self.home_files()
        policy = self.learn("--allow-host", "web.test:8080", "--", "make")
        self.assertEqual((self.home_files(), (self.home / "outside/file").read_text()),
                         (before, "plain\n"))
        self.assertEqual(rules_in(policy), [
            "cautious()", 'prefix_rule(["make"])',
            'path_rule("~/.local/share/other", "write", when = ["make"])',
            'path_rule("~/.madeup", "write", when = ["make"])',
            'path_rule("~/outside", "write", when = ["make"])',
            'network_rule("web.test", port = 8080, when = ["make"])'])
        self.runs_clean(policy, "make")
        self.vaultc("run", "rules.star", "--", "make")


class Limits(Learning):
    def script(self, text):
        self.write("tool", "#!/bin/sh\n" + text).chmod(0o755)
        return ["--", "./tool"]

    def test_reads_are_watched(self):
        self.write("~/.config/tool/deep/settings", "x")
        tool = self.script("cat ~/.config/tool/deep/settings ~/outside/file; ls ~")
        policy = self.learn(self.write("p.star", PARANOID), *tool)
        self.assertEqual(rules_in(policy), [
            'prefix_rule(["./tool"])', 'path_rule("~/.config/tool", "read", when = ["./tool"])',
            'path_rule("~/outside", "read", when = ["./tool"])'])

    def test_what_it_will_not_propose_is_listed_with_the_reason(self):
        self.write("~/.bashrc", "")
        rules = self.write("p.star", 'path_rule("~/outside", "write", "forbidden")\n'
                                     'network_rule("other.test", decision = "forbidden")\n'
                                     'prefix_rule(["./tool"])')
        done = self.vaultc("learn", rules, "--format", "json", *self.script(f"""
            cat ~/.ssh/key; echo >> ~/.bashrc; echo > .git/hooks/pre-commit; echo > ~/outside/new
            echo > ~/.new-file; {fetch('other.test')}; true"""))
        self.assertNotIn(SECRET, done.stdout + done.stderr)
        proposal = json.loads(done.stdout)
        self.assertEqual(proposal["rules"], [])
        reasons = {subject: entry["reason"] for entry in proposal["not_proposed"]
                   for subject in entry["subjects"]}
        for subject, reason in {
                "reading ~/.ssh": "holds credentials", "writing ~/.bashrc": "outside the sandbox",
                ".git/hooks/pre-commit": "base profile protects", "~/outside/new": "p.star:1",
                "~/.new-file": "once it exists", "other.test": "p.star:2"}.items():
            [found] = [text for named, text in reasons.items() if subject in named]
            self.assertIn(reason, found)
        self.assertEqual(((self.home / ".bashrc").read_text(), ASKED), ("", []))

    def test_a_declined_host_is_neither_contacted_nor_proposed(self):
        terminal = Terminal(self, self.program, "learn", *self.script(fetch("web.test")))
        terminal.expect("N]")
        terminal.send("n\n")
        self.assertNotIn("network_rule", terminal.expect("connecting to web.test:80"))
        self.assertEqual((terminal.wait(), ASKED), (SUCCESS, []))

    def test_a_private_address_gets_a_rule_of_its_own(self):
        tool = self.script(fetch("inner.test"))
        self.runs_clean(self.learn("--allow-host", "inner.test:80", *tool), "./tool")

    def test_restrictions_hold_while_learning(self):
        self.shell("mkdir kept")
        self.vaultc("learn", "--", "rm", "-r", "kept", status=MAY_NOT_RUN)
        rules = self.write("p.star", 'prefix_rule(["rm"], "forbidden")')
        self.vaultc("learn", rules, "--yes", "--", "rm", "-r", "kept", status=MAY_NOT_RUN)
        self.assertTrue((self.work / "kept").exists())
        policy = self.learn("--yes", "--", "rm", "-r", "kept")
        self.assertEqual(rules_in(policy), [])
        self.assertIn("no allow undoes that", policy)

    def test_a_script_of_several_commands_gets_no_when(self):
        script = "mkdir -p ~/.a && touch ~/.a/x; sync README && echo done"
        policy = self.learn("--shell", script)
        self.assertIn('path_rule("~/.a", "write")', rules_in(policy))
        self.assertEqual(self.runs_clean(policy, "sh", "-c", script), "done\n")

    def test_names_stay_text_and_secrets_stay_out(self):
        tool = self.script("""mkdir -p ~/'.a"*\nfail()#/b' """)
        self.assertIn("once it exists", self.learn(*tool))
        self.call("mkdir", self.home / '.a"*\nfail()#')
        policy = self.learn(*tool, "--token=made0up1made2up3", SECRET, "\nfail()")
        self.assertNotIn("made", policy)
        self.runs_clean(policy, "./tool")


class FromTheLog(Learning):
    def test_what_was_approved_is_generalised(self):
        def approval(command, answer="once", **fields):
            return json.dumps({"version": 1, "event": "approval", "command": command,
                               "answer": answer, **fields}) + "\n"

        log = self.write("~/log", "".join([
            approval("gofmt -l a.go"), approval("gofmt -l b.go", "--approved"),
            approval("cargo build --release"), approval("cargo test"), approval("ls"),
            approval("npm run lint -- --fix"), approval("python3 -c 'print(1)'"),
            approval("git -C sub stash"), approval("rm -r build"), approval("deploy", "no"),
            approval("tofu plan -out=a"), approval("tofu plan -destroy", "no"),
            approval("docker ps", unconfined=True), approval("make", "checkpoint"),
            approval("./sync now", host="a.test:443"),
            approval("./sync now", "no", host="b.test:1"),
            approval("./sync now", host="c.test:443"), approval("./other", host="c.test:443"),
            approval("./other", host="169.254.0.7:80"),
            json.dumps({"version": 1, "event": "grant", "grant": "--write /srv/data"}) + "\n",
            json.dumps({"version": 1, "event": "grant", "grant": "--write .git/hooks"}) + "\n"]))
        policy = self.learn("--log-file", log)
        self.assertEqual(rules_in(policy), [
            "cautious()", 'prefix_rule(["cargo", ["build", "test"]])',
            'prefix_rule(["gofmt", "-l"])', 'prefix_rule(["npm", "run", "lint"])',
            'exact_rule(["git", "-C", "sub", "stash"])',
            'exact_rule(["python3", "-c", "print(1)"])',
            'exact_rule(["tofu", "plan", "-out=a"])', 'path_rule("/srv/data", "write")',
            'network_rule("a.test", port = 443, when = ["./sync", "now"])',
            'network_rule("c.test", port = 443)'])
        for subject in "running rm -r build", "running docker ps", ".git/hooks", "169.254.0.7":
            self.assertIn(subject, policy)

    def test_a_session_s_own_log(self):
        self.vaultc("learn", "--log", status=ERROR)
        self.vaultc("run", *self.session(), "--yes", "--", "touch", "-c", "a")
        self.assertIn('prefix_rule(["touch", "-c"])', self.learn("--log"))


class Always(World):
    def answer(self, reply, *words):
        terminal = Terminal(self, self.program, "run", "--", *words)
        question = terminal.expect("N]")
        terminal.send(reply + "\n")
        return question, terminal.wait()

    def decisions(self, *words):
        return [self.vaultc("check", "--", *words, status=None, cwd=folder).returncode
                for folder in (self.work, self.home / "outside")]

    def test_a_prefix_for_this_project_or_for_all(self):
        self.shell("touch a.go")
        question, status = self.answer("p", "touch", "-c", "a.go")
        self.assertIn('prefix_rule(["touch", "-c"]) for this project', question)
        self.assertEqual((status, self.decisions("touch", "-c", "b.go")),
                         (SUCCESS, [ALLOW, PROMPT]))
        self.assertEqual(self.decisions("touch", "b.go"), [PROMPT, PROMPT])
        self.answer("e", "git", "add", "a.go")
        self.assertEqual(self.decisions("git", "add", "b.go"), [ALLOW, ALLOW])
        self.vaultc("lint", "--strict", *self.home.glob(".config/vault/**/*.star"))

    def test_no_broad_prefix_is_offered(self):
        for command in ("python3 x.py", "npm run", "npx -y", "git -C . stash",
                        "sed -i s/a/b/ README", "find . -fprint x", "rm -r missing", "uv run",
                        "strace -f true", "conda run"):
            question, status = self.answer("p", *command.split())
            self.assertEqual(("[p]" in question, status), (False, REFUSED), command)
        self.assertFalse((self.home / ".config/vault").exists())


unittest.main()
