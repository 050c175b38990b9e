"""`vaultc lsp`, through a client of our own. test_neovim.py uses a real one."""

import json
import os
import re
import signal
import unittest
from pathlib import Path
from urllib.parse import unquote

from support.language_client import Client, edited, framed, marked
from support.world import SECRET, SUCCESS, World, eventually

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED = -32002, -32800
NO_SHUTDOWN = 1  # the exit code
ENDLESS = "def spin():\n    for a in range(1 << 60):\n        pass\n\nspin()\n"
FEATURES = ["hover", "definition", "completion", "signatureHelp", "documentSymbol", "formatting",
            "codeAction", "codeLens"]


class Editing(World):
    def setUp(self):
        super().setUp()
        self.client = Client(self)

    def open(self, text, name="rules.star"):
        self.client.open(self.work / name, text)
        return self.client

    def problems(self, text, name="rules.star"):
        client = self.open(text, name)
        return [(found["code"], marked(client.text, found["range"]))
                for found in client.diagnostics()]

    def hover(self, text):
        return (self.open(text).about("hover") or {"contents": {"value": ""}})["contents"]["value"]

    def run_test(self, name):
        lens, = [lens["command"] for lens in self.client.about("codeLens")
                 if name in lens["command"]["title"]]
        return self.client.request("workspace/executeCommand", lens)


class Diagnostics(Editing):
    def test_errors_and_findings_follow_the_typing_in_utf16_units(self):
        text = 'x = "😀é" + nope\r\nprefix_rule(["😀" "b"])\r\n'
        self.assertEqual(self.problems(text), [("unknown-name", "nope"), ("missing-comma", '"😀"')])
        self.client.change(text.index(' "b"'), text.index(' "b"'), ",")
        self.client.change(text.index("nope"), text.index("nope") + 4, '"!"')
        found, = self.client.diagnostics()
        self.assertEqual((found["code"], found["severity"]), ("unused-variable", 2))
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.client.uri}})
        self.assertEqual(self.client.diagnostics(), [])

    def test_a_loaded_file_is_read_as_it_is_being_edited(self):
        self.write("lib/team.star", "def team():\n    pass\n")
        self.assertEqual(self.problems('load("lib/team.star", "team")\nteam()\n'), [])
        main = self.client.uri
        self.open("def team():\n    prefix_rule(1)\n", "lib/team.star")
        found, = self.client.published(lambda params: params["uri"] == main)
        self.assertEqual(found["range"]["start"], {"line": 1, "character": 0})
        self.assertIn("lib/team.star:2: ", found["message"])

    def test_a_loaded_file_is_watched_if_the_editor_offers(self):
        client = self.client = Client(self, initialize=False)
        offer = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        client.request("initialize", {"capabilities": offer})
        client.notify("initialized", {})
        asked = client.wait_for(
            lambda message: message.get("method") == "client/registerCapability")
        client.send(id=asked["id"], result=None)
        self.assertTrue(self.problems('load("team.star", "A")\nprint(A)\n'))
        self.write("team.star", "A = 1\n")
        client.notify(asked["params"]["registrations"][0]["method"], {"changes": []})
        self.assertEqual(client.diagnostics(), [])

    def test_a_broken_character_is_an_error_and_loses_no_edit(self):
        self.assertEqual(self.client.capabilities["textDocumentSync"]["change"], 1)
        client = self.open("len=1")
        for text, is_broken in [(b"\xe9", True), (rb"\ud83d", True), (rb"\ude00\ud83d", True),
                                (rb"\\ud83d \ud83d\ude00", False)]:
            client.version += 1
            params = {"textDocument": {"uri": client.uri, "version": client.version},
                      "contentChanges": [{"text": "# HERE"}]}
            message = json.dumps({"method": "textDocument/didChange", "params": params}).encode()
            client.send_bytes(framed(message.replace(b"HERE", text)))
            codes = [found["code"] for found in client.diagnostics()]
            self.assertEqual(codes[:1], ["encoding"] * is_broken)
            self.assertEqual(client.about("formatting") is None, is_broken)

    def test_a_document_need_not_be_a_file(self):
        self.client.open("untitled:Untitled-1", "oops")
        self.assertEqual([found["code"] for found in self.client.diagnostics()], ["unknown-name"])
        self.assertEqual(self.problems("oops", "no such/folder é/a.star"),
                         [("unknown-name", "oops")])

    def test_the_users_own_policy_can_load_while_it_is_broken_on_disk(self):
        self.write("~/.config/vault/lib/a.star", "A = 1")
        path = self.write("~/.config/vault/rules.star", "(")
        self.assertEqual(self.problems('load("lib/a.star", "A")\nprint(A)\n', path), [])

    def test_quick_fixes(self):
        git = 'load("@std//git.star", "git_read_only"'
        for before, after in [
            ('prefx_‸rule(["a"])', 'prefix_rule(["a"])'),
            ('prefix_rule(["a"], decison = "prompt")', 'prefix_rule(["a"], decision = "prompt")'),
            ('prefix_rule(["a"], decision = "forbiden")',
             'prefix_rule(["a"], decision = "forbidden")'),
            ('prefix_rule("a b".splt())', 'prefix_rule("a b".split())'),
            ('load("@std//gti.star", "git_writes")\ngit_writes()',
             'load("@std//git.star", "git_writes")\ngit_writes()'),
            ('prefix_rule(["a" "b"])', 'prefix_rule(["a", "b"])'),
            ("prefix_rule([“a”, “b”])\r\n", 'prefix_rule(["a", "b"])\r\n'),
            ('prefix_rule(["make test"])', 'prefix_rule(["make", "test"])'),
            ('prefix_rule(["ls", "*.c"])', 'prefix_rule(["ls", glob("*.c")])'),
            ('exact_rule(["a"], "forbidden")', 'prefix_rule(["a"], "forbidden")'),
            ('prefix_rule(["a"])\n‸prefix_rule(["a", "b"])\n', 'prefix_rule(["a"])\n'),
            (git + ', "git_writes")\ngit_read_only()', git + ")\ngit_read_only()"),
            (git + ")\n", ""),
            ("# Top.\n‸git_read_only()", "# Top.\n" + git + ")\ngit_read_only()"),
            ('if True:\n  ‸prefix_rule(["bash"])',
             'if True:\n  # vaultc: ignore[broad-allow]\n  prefix_rule(["bash"])'),
        ]:
            with self.subTest(before):
                client = self.open(before)
                best = client.about("codeAction")[0]
                self.assertEqual(edited(client.text, best["edit"]["changes"][client.uri]), after)
                self.assertEqual(self.problems(after), [])

    def test_no_fix_removes_a_load_that_makes_rules(self):
        self.write("team.star", 'prefix_rule(["rm"], "forbidden")\nA = 1\n')
        actions = self.open('load("team.star", "A")\n').about("codeAction")
        titles = [action["title"] for action in actions]
        self.assertEqual(titles, ["Ignore `unused-load` here"])


class Navigation(Editing):
    def completions(self, text):
        return {item["label"]: item for item in self.open(text).about("completion")["items"]}

    def test_completion(self):
        self.write("team.star", "TOOLS = []\n_own = 1\n")
        for text, present, absent in [
            ("pre‸", "prefix_rule len cautious for", "pattern grant"),
            ('prefix_rule(["a"], justification = "b",\n  ‸',
             "decision unless", "pattern justification"),
            ('prefix_rule(["a"], decision = "‸")', "allow prompt forbidden", "len"),
            ('path_rule("a", "‸', "read connect", "allow"),
            ('env_rule("A", ‸', "allow forbidden when", "prompt"),
            ('load("@std//‸', "@std//git.star", "@std//private/base.star"),
            ('load("@std//postures.star", "‸', "cautious", "_package_managers grant"),
            ('load("team.star", ‸)', "TOOLS", "_own"),
            ('load("@std//node.star", "node")\nnode(‸', "registries npmrc", "pattern"),
            ("def f(tool):\n    verb = 1\n    ‸\ndef g(other): pass", "tool verb g", "other"),
            ("def f(tool):\n    print(to‸\n", "tool", "other"),
            ("def f(tool): pass\n‸", "f", "tool"),
            ('"a b".sp‸', "split", "len"),
            ("# pre‸", "", "prefix_rule"),
            ('prefix_rule(["pre‸', "", "prefix_rule"),
        ]:
            with self.subTest(text):
                labels = set(self.completions(text))
                missing, unwanted = set(present.split()) - labels, set(absent.split()) & labels
                self.assertEqual((missing, unwanted), (set(), set()))

    def test_completing_from_the_standard_library_loads_it(self):
        item = self.completions("x = 1\ncau‸")["cautious"]
        self.assertEqual(edited(self.client.text, [item["textEdit"], *item["additionalTextEdits"]]),
                         'load("@std//postures.star", "cautious")\nx = 1\ncautious')

    def test_signatures(self):
        for text, parameter in [
            ('prefix_rule(["a", "b"], ‸', 'decision = "allow"'),
            ('prefix_rule(["a", ‸', "pattern"),
            ('prefix_rule([], unless = [["a,", ‸]])', "unless = []"),
            ("prefix_rule([glob(‸", "text"),
            ('load("@std//git.star", ssh = "git_over_ssh")\nssh("a", ‸', "port = 22"),
            ('def f(a = "😀", *more): pass\nf(1, 2, 3‸', "*more"),
        ]:
            found = self.open(text).about("signatureHelp")
            signature = found["signatures"][0]
            start, end = signature["parameters"][found["activeParameter"]]["label"]
            label = signature["label"].encode("utf-16-le")
            self.assertEqual(label[2 * start:2 * end].decode("utf-16-le"), parameter)
        self.assertIsNone(self.open('prefix_rule(["a"])\n‸').about("signatureHelp"))

    def test_hover_gives_help_in_a_broken_file_too(self):
        self.assertIn("Decides connections to a host.", self.hover("x = = 1\nnetw‸ork_rule("))
        self.assertIn("Unicode case", self.hover('exact_rule(["a"], canonical_‸matching = True)'))
        self.assertIn("asks about the rest", self.hover('load("@std//postures.star", "caut‸ious")'))
        documented = 'def f(tool):\n  """Does.\n\n  Args:\n    tool: Its name.\n  """\nf‸'
        self.assertIn("- `tool`: Its name.", self.hover(documented))
        self.assertEqual(self.hover("# le‸n\n"), "")

    def test_hover_over_a_rule_shows_commands_that_check_agrees_on(self):
        text = ('prefix_rule(["git", "push"], "forbidden")\n'
                'prefix_rule(["g‸it", ["log", "push", "gc"]], unless = [["git", "gc"]])')
        shown = self.hover(text)
        self.assertEqual(re.findall(r"^  (.*)", shown, re.M), [
            "git log", "git push   (but the whole file says forbidden)", "git log more"])
        self.assertIn("  /opt/bin/rm -r\n", self.hover('prefix_rule(["r‸m", "-r"], "forbidden")'))
        self.assertRegex(self.hover('load("@std//git.star", "git_read_only")\ngit_read_only(‸)'),
                         r"(?s)git status.*This makes \d+ rules")

    def test_hover_over_a_rule_gives_the_grades_that_compile_gives(self):
        seen = set()
        for rule in ['syscall_rule("chmod", "forbidden")',
                     'path_rule("**/.env", decision = "forbidden")',
                     'prefix_rule(["rm"], "forbidden", children = True)']:
            hover = self.hover(rule.replace("(", "(‸"))
            shown = dict(re.findall(r"^(Linux|macOS|Windows) +([a-z-]+)", hover, re.M))
            self.assertEqual(len(shown), 3)
            seen.update(shown.values())
            for platform, target in ("macOS", "seatbelt"), ("Windows", "windows"):
                policy = self.write("p.star", rule)
                report = self.vaultc("compile", policy, "--target", target).stderr
                grades = re.findall(r"^(\S+) +\S*p.star:1", report, re.M)
                self.assertEqual(grades, [shown[platform]], rule)
        self.assertLessEqual({"exact", "not-enforced"}, seen)

    def test_definitions(self):
        self.write("lib/team é.star", "# 😀\ndef team(tool):\n    pass\n")
        self.write("~/.config/vault/lib/ours.star", "HOSTS = []\n")
        load = 'load("lib/team é.star", ours = "team")\n'
        for text, file, line, target in [
            (load + "ou‸rs()", "lib/team é.star", 1, "team"),
            (load + "ours(to‸ol = 1)", "lib/team é.star", 1, "tool"),
            (load.replace("lib/", "li‸b/"), "lib/team é.star", 0, ""),
            ("a = 1\ndef f(a):\n    return a‸", "rules.star", 1, "a"),
            ("a = 1\nb = [‸a\n  for a in []]", "rules.star", 2, "a"),
            ('a = 1\nb = = 2\nf"{a‸}"', "rules.star", 0, "a"),
            ('load("@std//node.star", "node")\nno‸de()', "@std/node.star", None, "node"),
            ('load("@org//ours.star", "HO‸STS")', "lib/ours.star", 0, "HOSTS"),
            ("gl‸ob", "@builtins.star", None, "glob"),
        ]:
            with self.subTest(text):
                found = self.open(text).about("definition")
                path = Path(unquote(found["uri"].removeprefix("file://")))
                self.assertTrue(path.match(file), path)
                there = self.client.text if file == "rules.star" else path.read_text()
                self.assertEqual(marked(there, found["range"]), target)
                self.assertIn(line, [None, found["range"]["start"]["line"]])
        self.assertEqual(self.problems("oops", path), [])  # the copy of a built-in file

    def test_symbols(self):
        client = self.open('A = 1\nprefix_rule(["a"], "prompt")\nb = = 2\n'
                           'def f():\n    pass\n\n# End.\n')
        symbols = [(symbol["name"], marked(client.text, symbol["range"]))
                   for symbol in client.about("documentSymbol")]
        self.assertEqual(symbols, [("A", "A = 1"),
                                   ('prefix_rule(["a"])', 'prefix_rule(["a"], "prompt")'),
                                   ("f", "def f():\n    pass")])

    def test_formatting(self):
        for before, after in [("a = 1\r\nb='😀'\r\nc = 3\r\n", 'a = 1\r\nb = "😀"\r\nc = 3\r\n'),
                              ("a", "a\n"), ("a\n\n\n\na\n", "a\n\na\n"), ("a\n", "a\n"),
                              ("a=(", "a=(")]:
            self.assertEqual(edited(before, self.open(before).about("formatting") or []), after)

    def test_a_lens_runs_one_test_on_unsaved_text(self):
        tests = ('def test_good(): assert_command("make", "allow")\n'
                 'def test_bad(): assert_command("make", "prompt")\n')
        self.write(".vault/more.star", 'prefix_rule(["make"])')
        for name, own_rule in ("rules.star", ""), ("other/alone.star", 'prefix_rule(["make"])\n'):
            self.write(name, "")
            self.open(own_rule + tests, name)
            self.assertEqual(self.run_test("test_good"),
                             {"passed": True, "message": "test_good passed"})
            self.assertIn("`make` is allow, not prompt", self.run_test("test_bad")["message"])


class Robustness(Editing):
    def test_malformed_messages(self):
        client = self.open("len‸")
        for data, code in [
            (framed(b"{"), PARSE_ERROR),
            (framed(b"\xff"), PARSE_ERROR),
            (framed(b"[" * 100_000), PARSE_ERROR),
            (framed(b"[]"), INVALID_REQUEST),
            (framed(b'{"method": 1}'), INVALID_REQUEST),
            (b"Content-Length: -1\r\n\r\n", PARSE_ERROR),
            (b"\0noise\r\n\r\nContent-Length: 99999999999999\r\n\r\n{}", PARSE_ERROR),
        ]:
            client.send_bytes(data)
            self.assertEqual(client.reply(None)["error"]["code"], code, data[:40])
        client.send_bytes(b"Content-Length: 100000\r\n\r\n{")  # and the rest never comes
        here = client.at_cursor()
        for method, params, code in [
            ("no/such", {}, NO_METHOD),
            ("initialize", {}, INVALID_REQUEST),
            ("textDocument/hover", None, INVALID_PARAMS),
            ("textDocument/hover", here | {"position": {"line": "1"}}, INVALID_PARAMS),
            ("textDocument/hover", here | {"textDocument": {"uri": "file:///other"}},
             INVALID_PARAMS),
            ("workspace/executeCommand", {"command": "sh", "arguments": [client.uri, "x"]},
             INVALID_PARAMS),
        ]:
            reply = client.reply(client.ask(method, params))
            self.assertEqual(reply["error"]["code"], code, method)
        for params in [None, [], {"textDocument": {"uri": 1}},
                       {"textDocument": {"uri": client.uri}, "contentChanges": [{}]}]:
            for method in "didOpen", "didChange":
                client.notify("textDocument/" + method, params)
        client.cursor = {"line": 1e300, "character": -5}
        self.assertIn("How many", client.about("hover")["contents"]["value"])

    def test_every_request_is_answered_at_each_stage_of_typing(self):
        text = ('load("@std//git.star", "git_writes")\n'
                'def f(a, b = {1: "é"}):\n'
                '  return [g(k = f"{a}") for g in b]\n')
        for end in range(0, len(text), 5):
            client = self.open(text[:end] + "‸")
            asked = [client.ask("textDocument/" + feature, client.at_cursor())
                     for feature in FEATURES]
            for reply in map(client.reply, asked):
                self.assertIn("result", reply, text[:end])

    def test_an_endless_loop_is_an_error(self):
        self.assertEqual([code for code, _ in self.problems(ENDLESS)], ["limit"])

    def test_work_that_never_ends_delays_nothing_else(self):
        client = self.open(ENDLESS.replace("range", "ran‸ge"))
        jobs = Path(f"/proc/{client.process.pid}/task/{client.process.pid}/children")
        slow = client.ask("textDocument/codeAction", client.at_cursor())
        eventually(lambda: len(jobs.read_text().split()) == 2, "the check and the request started")
        for job in jobs.read_text().split():
            os.kill(int(job), signal.SIGSTOP)
        self.assertTrue(client.about("documentSymbol"))
        client.notify("$/cancelRequest", {"id": slow})
        self.assertEqual(client.reply(slow)["error"]["code"], CANCELLED)
        client.change(0, len(client.text), "oops")
        self.assertEqual([found["code"] for found in client.diagnostics()], ["unknown-name"])
        self.assertEqual(jobs.read_text(), "")

    def test_memory_stays_flat_though_the_editor_does_not_read(self):
        def resident_kib():
            self.client.diagnostics()
            status = Path(f"/proc/{self.client.process.pid}/status").read_text()
            return int(re.search(r"VmRSS:\s*(\d+)", status)[1])

        self.env["ASAN_OPTIONS"] = "quarantine_size_mb=0"
        self.client = Client(self)
        client = self.open("oops\n" * 300 + "# padding\n" * 1000)
        sizes = []
        for edits in 100, 1000:
            for _ in range(edits):
                client.change(0, 1, "x")
            sizes.append(resident_kib())
        self.assertLess(sizes[1] - sizes[0], 2048)

    def test_the_life_of_a_server(self):
        client = Client(self, initialize=False)
        self.assertEqual(client.reply(client.ask("shutdown"))["error"]["code"], NOT_INITIALIZED)
        client.notify("exit")
        self.assertEqual(client.process.wait(30), NO_SHUTDOWN)
        client = self.open("len‸")
        pending = client.ask("textDocument/hover", client.at_cursor())
        self.assertIsNone(client.request("shutdown"))
        self.assertIn(pending, [message.get("id") for message in client.unread])
        client.notify("exit")
        self.assertEqual(client.process.wait(30), SUCCESS)
        self.vaultc("lsp", "--stdio", stdin="Content-Length: 5\r\n\r\n{", status=NO_SHUTDOWN)

    def test_an_untrusted_project_runs_nothing_and_reads_nothing_hidden(self):
        self.write("~/.config/vault/own.star",
                   'path_rule("**/private.star", decision = "forbidden")')
        module = f'def secret():\n    "{SECRET}"\n    fail("{SECRET}")\n'
        for name in "~/.ssh/key", "~/outside/file", "private.star", "plain.star":
            self.write(name, module)
        self.shell("ln -s ~/.ssh/key link.star; ln ~/.ssh/key hard.star")
        trace = self.root / "trace"
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"
        strace = "strace", "-fqq", "-e", "trace=execve,execveat,open,openat", "-o", trace
        self.client = Client(self, *strace)

        def all_that_is_said(name):
            text = f'load("{name}", "secret")\nsec‸ret()\ndef test_it(): pass\n'
            client = self.open(text, "p.star")
            return json.dumps([client.diagnostics(), *map(client.about, FEATURES),
                               self.run_test("test_it")])

        self.assertIn(SECRET, all_that_is_said("plain.star"))
        for name in ["link.star", "hard.star", "private.star", "../.ssh/key", "../outside/file",
                     f"{self.home}/.ssh/key"]:
            self.assertNotIn(SECRET, all_that_is_said(name), name)
        self.assertEqual(self.problems('print("x")\ndef test_it(): fail("ran")\n', "p.star"), [])
        rule = 'credential_rule(‸"a.example", from_command = ["true"], name = "A")'
        self.assertIn("Linux", self.hover(rule))
        self.client.notify("exit")
        self.client.process.wait(30)
        calls = trace.read_text()
        self.assertEqual(len(re.findall(r"execve(at)?\(", calls)), 1)
        self.assertIn('"plain.star"', calls)
        self.assertNotRegex(calls, r'(key|"file|hard\.star|private\.star)", O_RDONLY')


unittest.main()
