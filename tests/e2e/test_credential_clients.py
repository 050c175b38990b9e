"""Real clients trust a launch's authority and use its stand-ins, with no set-up."""

import base64
import hashlib
import json
import unittest

from support.world import COMMAND_FAILED, SECRET
from tls_mocks import AUTHORITY, SEEN, TlsWorld, offer

TOKEN = 'network_rule("*.test")\ncredential_rule("api.test", from_env = "MADEUP_TOKEN")\n'


def basic(user):
    return "Basic " + base64.b64encode(f"{user}:{SECRET}".encode()).decode()


class Clients(TlsWorld):
    def run_under(self, rules, *command, **options):
        return self.call(*self.run_line(rules), *command, **options)

    def test_node_python_and_wget(self):
        self.env["NODE_EXTRA_CA_CERTS"] = str(AUTHORITY)
        self.sandboxed("""
            node -e 'const headers = {"x-api-key": process.env.MADEUP_TOKEN}
                fetch("https://api.test", {headers}).then(() => fetch("https://other.test"))'
            /usr/bin/python3 -c 'import os, requests, ssl, urllib.request as u
            headers = {"X-Api-Key": os.environ["MADEUP_TOKEN"]}
            requests.get("https://api.test", headers=headers)
            strict = ssl.create_default_context(); strict.verify_flags |= ssl.VERIFY_X509_STRICT
            u.urlopen(u.Request("https://api.test", headers=headers), context=strict)'
            wget -qO- --header "X-Api-Key: $MADEUP_TOKEN" https://api.test/""", TOKEN)
        self.assertEqual(self.authorizations(), [SECRET, None, SECRET, SECRET, SECRET])

    def test_pip(self):
        offer("/simple/thing/", b'<a href="thing-1.2.tar.gz">thing-1.2.tar.gz</a>', "text/html")
        done = self.sandboxed("""
            /usr/bin/python3 -m pip --disable-pip-version-check index versions thing \\
            --index-url https://me:$MADEUP_TOKEN@api.test/simple""", TOKEN)
        self.assertIn("thing (1.2)", done.stdout)
        self.assertEqual(self.authorizations(), [basic("me")])

    def test_go(self):
        offer("/example.test/thing/@v/list", b"v1.2.0\n", "text/plain")
        offer("/example.test/thing/@v/v1.2.0.info", {"Version": "v1.2.0"})
        offer("/example.test/thing/@v/v1.2.0.mod", b"module example.test/thing\n", "text/plain")
        done = self.sandboxed("""
            export GOPATH=/tmp/go GOCACHE=/tmp/cache GOSUMDB=off
            GOPROXY=https://me:$MADEUP_TOKEN@api.test go list -m example.test/thing@latest
            """, TOKEN)
        self.assertEqual(done.stdout, "example.test/thing v1.2.0\n")
        self.assertEqual(set(self.authorizations()), {basic("me")})

    def test_cargo(self):
        registry = {"dl": "https://api.test/dl", "api": "https://api.test"}
        self.write("config.json", json.dumps(registry))
        self.shell("git add .; git commit -qm index")
        self.host_repository("index.git")
        offer("/api/v1/crates/thing/owners", {"users": [{"id": 1, "login": "ada"}]})
        done = self.sandboxed("""
            export CARGO_HOME=/tmp/cargo CARGO_REGISTRIES_OURS_TOKEN=$MADEUP_TOKEN
            CARGO_REGISTRIES_OURS_INDEX=file://$HOME/outside/hosted/index.git \\
                cargo owner --list thing --registry ours""", TOKEN)
        self.assertEqual((done.stdout, self.authorizations()), ("ada\n", [SECRET]))

    def test_git_pushes_with_a_token_that_its_hooks_cannot_print(self):
        hosted = self.host_repository("team/app.git")
        self.shell("""git remote add origin https://api.test/team/app.git
            git config --global credential.helper 'store --file stored'
            head -c 3000000 /dev/urandom > large
            git checkout -qb topic; git add .; git commit -qm large""")
        self.write(".git/hooks/pre-push", """#!/bin/sh
            env; echo url=https://api.test | git credential fill""").chmod(0o755)
        rules = ('load("@std//git.star", "git_over_https")\n'
                 'git_over_https("api.test", from_env = "MADEUP_TOKEN"{})')
        read_only, writable = rules.format(", read_only = True"), rules.format("")

        done = self.run_under(read_only, "git", "push", "origin", "topic", status=COMMAND_FAILED)
        self.assertIn("read-only", done.stderr)
        self.assertEqual(self.shell(f"git -C {hosted} branch --list topic"), "")
        self.run_under(read_only, "git", "clone", "https://me@api.test/team/app.git", "copy")
        self.assertEqual(SEEN[-1][::2], ("POST", basic("me")))

        self.run_under(writable, "git", "submodule", "add", "https://api.test/team/app.git",
                       "inner")
        self.shell("rm -rf inner .git/modules")
        SEEN.clear()
        self.run_under(read_only, "git", "submodule", "update", "--init")
        self.assertEqual(SEEN[-1][::2], ("POST", basic("x-access-token")))
        done = self.run_under(writable, "git", "submodule", "foreach", "env")
        self.assertNotIn("vaultc_", done.stdout)

        for_packages = 'credential_rule("api.test", from_env = "OTHER_TOKEN")\n'
        done = self.run_under(for_packages + writable, "git", "push", "origin", "topic")
        self.assertRegex(done.stdout + done.stderr, r"password=vaultc_[0-9a-f]{32}\n")
        self.assertEqual(self.shell(f"git -C {hosted} rev-parse topic"),
                         self.shell("git rev-parse HEAD"))
        self.assertEqual(SEEN[-1][::2], ("POST", basic("x-access-token")))
        self.assertFalse((self.work / "stored").exists())

    def test_gh_uses_the_login_that_it_cannot_read(self):
        self.write("~/.config/gh/hosts.yml", f"""\
            github.com:
                user: ada
                oauth_token: {SECRET}
            """)
        self.write("~/.config/gh/config.yml", 'version: "1"\n')
        self.env["GH_NO_UPDATE_NOTIFIER"] = "1"
        self.assertIn(SECRET, self.call("gh", "auth", "token", may_show_secret=True).stdout)
        self.host_repository("team/app.git")
        offer("/user", {"login": "ada"})
        offer("/graphql", {"data": {}})
        rules = 'load("@std//git.star", "github")\ngithub({})'.format
        reading, writing = ["user"], ["-X", "POST", "user"]
        querying = ["graphql", "-f", "query={viewer{login}}"]

        self.assertRegex(self.run_under(rules(""), "gh", "auth", "token").stdout, "^vaultc_")
        for arguments, passing, refused in [
                ("", [reading, writing, querying], []),
                ("read_only = True", [reading], [writing, querying]),
                ('read_only = True, graphql = "allow"', [querying], [])]:
            SEEN.clear()
            for call in passing:
                self.run_under(rules(arguments), "gh", "api", *call)
            for call in refused:
                done = self.run_under(rules(arguments), "gh", "api", *call, status=COMMAND_FAILED)
                self.assertIn("HTTP 403", done.stderr)
            self.assertEqual(self.authorizations(), [f"token {SECRET}"] * len(passing))
        push = "git", "push", "https://github.com/team/app.git", "main:topic"
        done = self.run_under(rules("read_only = True"), *push, status=COMMAND_FAILED)
        self.assertIn("read-only", done.stderr)
        self.assertIn("[new branch]", self.run_under(rules(""), *push).stderr)

    def test_npm_installs_while_npmrc_stays_hidden(self):
        self.write("~/outside/package/package.json", json.dumps({
            "name": "@team/thing", "version": "1.0.0",
            "scripts": {"postinstall": "echo ran; env; cat ~/.npmrc"}}))
        self.shell("tar -C ~/outside -czf ~/outside/thing.tgz package")
        archive = (self.home / "outside/thing.tgz").read_bytes()
        offer("/thing.tgz", archive, "application/octet-stream")
        release = {"name": "@team/thing", "version": "1.0.0", "hasInstallScript": True,
                   "dist": {"tarball": "https://api.test/thing.tgz",
                            "shasum": hashlib.sha1(archive).hexdigest()}}
        offer("/@team%2fthing", {"name": "@team/thing", "dist-tags": {"latest": "1.0.0"},
                                 "versions": {"1.0.0": release}})
        self.write("~/.npmrc", f"//api.test/:_authToken={SECRET}\r\n")
        self.write(".npmrc", "registry=https://api.test/\naudit=false\nupdate-notifier=false\n")
        self.write("package.json", "{}")
        rules = ('load("@std//node.star", "node")\n'
                 'node(["api.test"], token = {})\n'
                 'request_rule("api.test", "PUT")').format
        install = "npm", "install", "--foreground-scripts", "@team/thing"
        done = self.run_under(rules("True"), *install)
        self.assertIn("ran\n", done.stdout)
        self.assertEqual(set(self.authorizations()), {f"Bearer {SECRET}"})
        SEEN.clear()
        self.run_under(rules('"MADEUP_TOKEN"'), "npm", "view", "--prefer-online", "@team/thing")
        self.assertEqual(self.authorizations(), [f"Bearer {SECRET}"])

    def test_the_token_in_npmrc_is_read_as_npm_reads_it(self):
        self.write("~/bin/npm", """\
            #!/bin/sh
            curl -fsS -H "X-Api-Key: $NPM_TOKEN" https://api.test/""").chmod(0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        own, under = "//api.test/:_authToken", "//api.test/npm/team/:_authToken"
        files = [f"\ufeff{own}={SECRET}",
                 f'a=b\r\n  {own}\t= "{SECRET}"\r\n\r\n',
                 own + "=${MADEUP_TOKEN}\ra=b\r",
                 f"{own}=old\n{own}={SECRET} ; new\n# {own}=no\n{under}=no\n"
                 "//apixtest/:_authToken=no\n",
                 f"registry=https://api.test/npm/team/\n{under}='{SECRET}'\n"]
        for text in files:
            self.write("~/.npmrc", text.encode())
            self.run_under('load("@std//node.star", "node")\nnode(["api.test"], token = True)',
                           "npm", "view")
        self.assertEqual(self.authorizations(), [SECRET] * len(files))

    def test_an_agent_gets_a_stand_in_for_its_key(self):
        self.env["ANTHROPIC_API_KEY"] = SECRET
        agent = self.write("~/bin/claude", """#!/bin/sh
            env; curl -fsS -H "X-Api-Key: $ANTHROPIC_API_KEY" https://api.anthropic.com/""")
        agent.chmod(0o755)
        self.env["PATH"] += f":{agent.parent}"
        policy = self.write("~/policy.star", """\
            load("@std//agents.star", "stand_in_for_key")
            stand_in_for_key("claude")""")
        done = self.vaultc("agent", policy, "--", "claude")
        self.assertIn("ANTHROPIC_API_KEY=vaultc_", done.stdout)
        self.assertEqual(self.authorizations(), [SECRET])


unittest.main()
