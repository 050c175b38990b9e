"""A working day in one session, on real tools, with commands given as an agent gives them."""

import hashlib
import json
import unittest

from network_mocks import PAGES
from support.world import IS_ROOT, MAKE_FAILED, NOBODY, World

REGISTRY = "registry.example.com"
PORT = 8300
# The mock has no certificate, so it listens on port 80.
RULES = f"""\
load("@std//node.star", "node")
load("@std//postures.star", "permissive")

permissive()
node(registries = ["{REGISTRY}:80"])
path_rule("~/origin.git")
"""
MAKEFILE = """\
build/answer: answer.c
\tmkdir -p build
\tccache cc -c answer.c -o build/answer.o
\tcc build/answer.o -o $@

test: build/answer
\tnode check.js

clean:
\trm -r build
"""
PROJECT = {
    "rules.star": RULES,
    "Makefile": MAKEFILE,
    ".gitignore": "build\nnode_modules\n",
    "package.json": '{"name": "project", "scripts": {"start": "node serve.js"}}',
    "answer.c": '#include <stdio.h>\nint main(void) { printf("41"); }\n',
    "page.js": """
        const answer = require("child_process").execFileSync("build/answer");
        module.exports = require("madeup").greet(answer);""",
    "check.js": 'require("assert").equal(require("./page"), "hello 42");',
    "serve.js": f"""
        require("http").createServer((request, response) => {{
            console.log("asked for", request.url);
            response.end(require("./page"));
        }}).listen({PORT}, "127.0.0.1");""",
}
CURL_COULD_NOT_CONNECT = 7


class Workday(World):
    user = NOBODY if IS_ROOT else None

    def setUp(self):
        super().setUp()
        self.publish_package()
        for name, text in PROJECT.items():
            self.write(name, text)
        self.shell("""
            mkdir ~/.cache; git add .; git commit -qm project
            git clone -q --bare . ~/origin.git; git remote add origin ~/origin.git""")
        self.vaultc("trust", "--yes")
        self.day = self.session("day")

    def publish_package(self):
        package = {"name": "madeup", "version": "1.0.0"}
        self.write("~/package/package.json", json.dumps(package))
        self.write("~/package/index.js", "exports.greet = name => `hello ${name}`;")
        self.shell("tar -czf ~/madeup.tgz -C ~ package")
        PAGES["/madeup.tgz"] = (self.home / "madeup.tgz").read_bytes()
        package["dist"] = {"tarball": f"http://{REGISTRY}/madeup.tgz",
                           "shasum": hashlib.sha1(PAGES["/madeup.tgz"]).hexdigest()}
        PAGES["/madeup"] = json.dumps({"name": "madeup", "dist-tags": {"latest": "1.0.0"},
                                       "versions": {"1.0.0": package}}).encode()
        self.write("~/.npmrc", f"registry=http://{REGISTRY}/\naudit=false\nupdate-notifier=false\n")

    def step(self, script, **options):
        """With no terminal, a question would be a refusal, and fail the step."""
        done = self.vaultc("run", *self.day, "--shell", script, **options)
        self.assertNotIn("vaultc:", done.stdout + done.stderr, script)
        return done.stdout

    def install(self):
        self.assertIn("added 1 package", self.step("npm install --save madeup"))
        self.assertTrue((self.home / ".npm/_cacache").is_dir())

    def build_and_test(self):
        self.step("make test", status=MAKE_FAILED)
        self.step("sed -i s/41/42/ answer.c && make test")
        self.step("make clean && make test")
        self.assertRegex(self.step("ccache --print-stats"), r"(?m)^direct_cache_hit\t1$")
        self.assertEqual(list((self.home / ".cache").iterdir()), [])

    def serve(self):
        self.step("npm start > /tmp/server.log 2>&1 &")
        query = f"curl -sf --retry 30 --retry-delay 1 --retry-connrefused 127.0.0.1:{PORT}/first"
        self.assertEqual(self.step(query), "hello 42")
        self.assertIn("asked for /first", self.step("tail /tmp/server.log"))

    def commit(self):
        self.step("git switch -c answer && git add -A && git commit -m 'Correct the answer'")
        self.assertEqual(self.step("git show --format= --name-only").split(),
                         ["answer.c", "package-lock.json", "package.json"])

    def rebase_over_a_changed_policy(self):
        self.shell("""
            git clone -q ~/origin.git ~/colleague; cd ~/colleague
            echo 'path_rule("~/outside", "read", "forbidden")' >> rules.star
            git commit -qam 'Hide a folder'; git push -q""")
        self.step("git fetch origin && git rebase origin/main")
        self.assertIn("~/outside", (self.work / "rules.star").read_text())
        self.assertEqual(self.shell("git status --short"), "")

    def accept_the_new_policy(self):
        """The day's one notice, which is due: only the user can trust a colleague's change."""
        done = self.vaultc("run", *self.day, "--shell", "git status --short")
        [notice] = done.stderr.splitlines()
        self.assertIn("has changed since it was trusted", notice)
        self.vaultc("trust", "--yes")

    def push(self):
        self.step("git push -u origin answer")
        self.assertEqual(self.shell("git rev-parse --abbrev-ref @{upstream}"), "origin/answer\n")
        self.assertEqual(self.shell("git -C ~/origin.git log --format=%s answer").splitlines(),
                         ["Correct the answer", "Hide a folder", "project", "first"])

    def test_a_day(self):
        self.install()
        self.build_and_test()
        self.serve()
        self.commit()
        self.rebase_over_a_changed_policy()
        self.accept_the_new_policy()
        self.push()
        query = f"curl -sf 127.0.0.1:{PORT}"
        self.assertEqual(self.step(query), "hello 42")
        self.vaultc("session", "end", "day")
        self.step(query, status=CURL_COULD_NOT_CONNECT)


unittest.main()
