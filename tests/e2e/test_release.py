"""What the release wrote still opens, and what it offered still exists. See tests/release/."""

import json
import re
import shlex
import shutil
import sys
import unittest

from support.world import ALLOW, FORBIDDEN, PROMPT, ROOT

sys.path.append(str(ROOT / "tests/release"))
from scene import AGENTS, FIXTURES, STORED, TRUST_FOLDER, Scene, enter_own_mounts, shell_event

# Words for people may improve, and the program's own version moves on.
FREE_TEXT = {"message", "fix", "text", "reason", "policy", "permissionDecisionReason",
             "user_message", "agent_message", "systemMessage"}
FREE_PLACES = {("runs", 0, "tool", "driver", "version")}
# Marks the names in project/rules.star, to tell them from the base profile's, which may change.
OWN_NAME = re.compile(r"pinned[-._]\w+", re.I)


def leaves(value, place=()):
    """Each plain value in a JSON document, with the keys and indices that lead to it."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*place, key))
    else:
        yield place, value


def keys_of(place):
    return tuple(key for key in place if isinstance(key, str))


def fields(document):
    return {(keys_of(place), type(value)) for place, value in leaves(document) if value is not None}


def own_names(document):
    return {(keys_of(place), name)
            for place, value in leaves(document) for name in OWN_NAME.findall(str(value))}


class Release(Scene):
    def setUp(self):
        super().setUp()
        for name, place in STORED.items():
            self.write(f"~/{place}", (FIXTURES / "stored" / name).read_bytes())
        shutil.copytree(FIXTURES / "stored/trust", self.home / TRUST_FOLDER)
        (self.home / "audit.log").chmod(0o600)

    def test_the_trust_record_and_settings_hold(self):
        for _ in range(2):  # the first use may migrate the record
            self.vaultc("check", "--", "team-tool", status=ALLOW)
            self.vaultc("check", "--", "team-tool", "wipe", status=FORBIDDEN)
            self.vaultc("check", "--host", "pinned.test:443", status=ALLOW)
        self.vaultc("trust", "--revoke")
        self.vaultc("check", "--", "team-tool", status=PROMPT)

    def test_a_saved_answer_holds(self):
        self.vaultc("check", "--", "touch", "saved", status=ALLOW)
        self.vaultc("check", "--", "touch", "other", status=PROMPT)

    def test_the_audit_log_goes_on(self):
        log = self.home / "audit.log"
        recorded = log.read_text()
        self.vaultc("run", "--yes", "--", "touch", "other")
        self.assertTrue(log.read_text().startswith(recorded))
        added = [json.loads(line) for line in log.read_text()[len(recorded):].splitlines()]
        by_event = {record["event"]: record for record in added}
        for record in map(json.loads, recorded.splitlines()):
            self.assertLessEqual(fields(record), fields(by_event[record["event"]]))

    def test_each_registered_hook_answers(self):
        for agent in AGENTS:
            settings = json.loads((FIXTURES / f"stored/{agent}.json").read_text())
            [hook] = {value for place, value in leaves(settings) if place[-1] == "command"}
            for command, is_denied in ("deploy now", True), ("cat README", False):
                with self.subTest(agent=agent, command=command):
                    reply = self.call("sh", "-c", hook, stdin=shell_event(agent, command)).stdout
                    self.assertEqual('"deny"' in reply, is_denied, reply)

    def recorded_outputs(self):
        files = sorted(FIXTURES.glob("outputs/*.txt"))
        self.assertTrue(files)
        for file in files:
            head, _, output = file.read_text().partition("\n")
            yield file.stem, json.loads(head), json.loads(output)

    def assert_same_values(self, old, new):
        values = dict(leaves(new))
        for place, value in leaves(old):
            self.assertIn(place, values)
            if place[-1] not in FREE_TEXT and place not in FREE_PLACES:
                self.assertEqual(values[place], value, place)

    def test_json_keeps_its_fields_and_their_meaning(self):
        for name, call, old in self.recorded_outputs():
            with self.subTest(name):
                status = None if name == "doctor" else call["status"]  # it depends on the machine
                done = self.vaultc(*shlex.split(call["arguments"]), stdin=call["input"],
                                   status=status)
                new = json.loads(done.stdout)
                self.assertEqual(fields(old) - fields(new), set())
                self.assertEqual(own_names(old) - own_names(new), set())
                if isinstance(old, dict):
                    self.assertEqual(new.get("version"), old.get("version", new.get("version")))
                if name != "doctor" and not name.startswith("compile-"):
                    self.assert_same_values(old, new)

    def test_commands_and_flags_exist(self):
        lines = [line.split() for line in (FIXTURES / "commands.txt").read_text().splitlines()]
        helps = {words[0]: self.vaultc(words[0], "--help").stdout
                 for words in lines if len(words) == 1}
        self.assertIn("check", helps)
        for command, *words in lines:
            offered = [set(re.split(r"[ ,|]+", line)) for line in helps[command].splitlines()]
            self.assertTrue(any(set(words) <= line for line in offered), [command, *words])

    def test_builtins_and_the_standard_library_take_their_arguments(self):
        self.vaultc("test", self.write("builtins.star", (FIXTURES / "builtins.star").read_text()))


enter_own_mounts()
unittest.main()
