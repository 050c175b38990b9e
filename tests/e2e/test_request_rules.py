"""What `check`, `test`, `lint`, `diff` and `compile` make of request and credential rules."""

import unittest

from support.world import ALLOW, ERROR, FORBIDDEN, PROMPT, World

HOST = 'network_rule("api.test")\n'
DELETING = 'request_rule("api.test", "DELETE", "/repos/**")\n'
TOKEN = 'credential_rule("api.test", from_env = "MADEUP_TOKEN")\n'


class RequestRules(World):
    def test_check_and_assert_request(self):
        policy = self.write("~/p.star", HOST + DELETING + """
request_rule("*.test", ["PUT", "POST"], decision = "prompt", unless = [("POST", "/search")])
request_rule("api.test:8443", when = ["gh"])

def test_requests():
    assert_request("DELETE https://api.test/repos/a", "forbidden")
    assert_request("GET https://api.test:8443/", "forbidden", during = "gh api")
""")
        for request, status in {
                "DELETE https://API.test./x/../repos?a=b": FORBIDDEN,
                "DELETE https://api.test/repo": ALLOW,
                "DELETE https://api.test:444/repos": ALLOW,
                "PUT https://api.test": PROMPT,
                "POST https://api.test/search": ALLOW,
                "GET https://api.test/a/..%2fb": FORBIDDEN,
                "GET https://closed.test/": FORBIDDEN,
                "PUT https://closed.test/": FORBIDDEN,
                "GET https://api.test:8443/": ALLOW,
                "https://api.test/": ERROR,
                "GET api.test": ERROR,
                "delete https://api.test/repos": ERROR}.items():
            self.vaultc("check", policy, "--request", request, status=status)
        done = self.vaultc("check", policy, "--request", "DELETE https://api.test/repos/a",
                           status=FORBIDDEN)
        self.assertIn(f"forbidden by {policy}:2", done.stdout)
        report = self.vaultc("test", policy).stdout
        self.assertIn("1 passed", report)
        self.assertIn('request_rule("*.test"', report)
        self.assertNotIn('request_rule("api.test"', report)

    def test_a_localhost_rule_covers_its_addresses_as_in_the_gateway(self):
        policy = self.write("~/p.star", 'network_rule("localhost", port = 443)')
        self.vaultc("check", policy, "--request", "GET https://127.0.0.1/")
        for host, status in {"[::1]:443": ALLOW, "127.0.0.1:444": FORBIDDEN,
                             "127.0.0.2:443": FORBIDDEN}.items():
            self.vaultc("check", policy, "--host", host, status=status)

    def test_a_misused_rule_says_how(self):
        for rule, why in {
                'request_rule("*")': "must be a name",
                'request_rule("10.0.0.0/8")': "must be a name",
                'request_rule("https://a.test")': "no scheme",
                'request_rule("a.test", "delete")': "capitals",
                'request_rule("a.test", [])': "names no method",
                'request_rule("a.test", "*", "a")': "URL's path",
                'request_rule("a.test", "*", "/a/../b")': "URL's path",
                'request_rule("a.test", "*", "/a?b")': "query",
                'request_rule("a.test", "*", "/a**")': "inside a segment",
                'request_rule("a.test", unless = ["GET"])': "pairs",
                'credential_rule("a.test")': "one source",
                'credential_rule("a.test", from_env = "A", from_file = "b")': "one source",
                'credential_rule("a.test", from_file = "b")': "needs a `name`",
                'credential_rule("a.test", from_env = "$A")': "variable's name",
                'credential_rule("a.test", from_file = "*", name = "A")': "glob",
                'credential_rule("a.test", from_command = "./get", name = "A")':
                    "outside the sandbox"}.items():
            done = self.vaultc("check", self.write("~/p.star", rule), "--", "ls", status=ERROR)
            self.assertIn(why, done.stderr)

    def test_lint(self):
        for rules, codes in [
                (HOST + DELETING + TOKEN
                 + 'credential_rule("api.test", from_file = "~/.ssh/key", name = "A")', []),
                (DELETING * 2, ["redundant"]),
                (DELETING + 'request_rule("api.test", "DELETE", "/repos/*/keys", "prompt")',
                 ["shadowed"]),
                (DELETING + 'request_rule("api.test", "*", "/repos/*/keys", "prompt")', []),
                ('request_rule("api.test", "GET", decision = "allow")', ["redundant"]),
                ('request_rule("api.test", "PUT", "/a/**", '
                 'unless = [("PUT", "/b"), ("*", "/*/c")])', ["idle-unless"]),
                (TOKEN, ["shadowed"]),
                (HOST + TOKEN
                 + 'credential_rule("api.test", from_env = "B", name = "MADEUP_TOKEN")',
                 ["shadowed"])]:
            report = self.json("lint", self.write("~/p.star", rules), status=None)
            self.assertEqual([finding["code"] for finding in report["findings"]], codes, rules)

    def test_diff(self):
        def difference(before, after):
            old, new = self.write("~/a.star", HOST + before), self.write("~/b.star", HOST + after)
            return self.vaultc("diff", old, new, status=None).stdout

        self.assertEqual(difference(DELETING, ""),
                         "looser   request DELETE https://api.test/repos/x: forbidden -> allow\n")
        with_exception = DELETING.replace(")", ', unless = [("*", "/repos/old")])')
        self.assertIn("looser   request DELETE https://api.test/repos/old: forbidden -> allow",
                      difference(DELETING, with_exception))
        self.assertIn("during gh: allow -> forbidden",
                      difference("", 'request_rule("api.test", when = ["gh"])'))
        covered = 'request_rule("api.test", "DELETE", "/repos/a")'
        self.assertRegex(difference(DELETING, DELETING + covered), "^same")
        self.assertIn(f"looser   credential {TOKEN.strip()}: withheld -> sent",
                      difference("", TOKEN))

    def test_each_back_end_grades_them(self):
        policy = self.write("~/p.star", HOST + DELETING + TOKEN)
        for target, grades in {"bwrap": ["exact", "stricter"],
                               "seatbelt": ["stricter", "stricter"],
                               "windows": ["not-enforced", "stricter"],
                               "nftables": ["not-enforced"] * 2}.items():
            said = self.vaultc("compile", policy, "--target", target).stderr
            for rule, grade in zip(["request_rule", "credential_rule"], grades):
                self.assertRegex(said, rf"(?m)^\s*{grade} .*{rule}", target)
        said = self.vaultc("compile", policy, "--target", "codex", status=None).stderr
        self.assertRegex(said, "request_rule")
        plan = self.json("compile", policy, "--target", "plan")
        self.assertEqual((plan["requests"][0]["path"], plan["credentials"][0]["name"]),
                         ("/repos/**", "MADEUP_TOKEN"))


unittest.main()
