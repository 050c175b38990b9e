"""Records what a released vaultc writes. Usage: VAULTC=PROGRAM PYTHONPATH=tests/e2e record.py"""

import json
import re
import shlex
import shutil
import unittest

from scene import AGENTS, FIXTURES, STORED, TRUST_FOLDER, Scene, enter_own_mounts, shell_event
from support.world import SUCCESS, Terminal

OUTPUTS = {
    "check-command": "check --format json -- deploy now",
    "check-script": "check --format json --shell 'cat README && make'",
    "check-host": "check --format json --host pinned.test:443",
    "check-read": "check --format json --read pinned-secret",
    "check-write": "check --format json --write ~/pinned-cache/file",
    "check-batch": "check --batch",
    "diff": "diff --format json more/team.rules faulty.star",
    "doctor": "doctor --format json",
    "error": "check --format json missing.star -- true",
    "eval": "eval --format json more/words.star",
    "execpolicy": "execpolicy check --rules more/team.rules team-tool wipe",
    "import": "import claude --format json claude.json",
    "init": "init --format json",
    "lint": "lint --format json faulty.star",
    "lint-sarif": "lint --format sarif faulty.star",
    "test": "test --format json rules.star",
    "test-failure": "test --format json faulty.star",
    "trust": "trust --format json --yes",
    **{f"hook-{agent}": f"hook {agent}" for agent in AGENTS},
    **{f"compile-{target}": f"compile rules.star --format json --target {target}"
       for target in "plan seccomp landlock bwrap nftables seatbelt windows codex".split()},
}
INPUTS = {
    "check-batch": '{"argv": ["deploy"]}\n',
    **{f"hook-{agent}": shell_event(agent, "deploy now") for agent in AGENTS},
}


class Record(Scene):
    def record_stored_files(self) -> None:
        self.vaultc("init", *(f"--agent={agent}" for agent in AGENTS))
        self.vaultc("trust", "--yes")
        terminal = Terminal(self, self.program, "run", "--", "touch", "saved")
        terminal.expect("N]")
        terminal.send("a\n")
        self.assertEqual(terminal.wait(), SUCCESS)
        (FIXTURES / "stored").mkdir(exist_ok=True)
        for name, place in STORED.items():
            shutil.copyfile(self.home / place, FIXTURES / "stored" / name)
        shutil.copytree(self.home / TRUST_FOLDER, FIXTURES / "stored/trust", dirs_exist_ok=True)

    def record_outputs(self) -> None:
        (FIXTURES / "outputs").mkdir(exist_ok=True)
        for name, line in OUTPUTS.items():
            given = INPUTS.get(name, "")
            done = self.vaultc(*shlex.split(line), stdin=given, status=None)
            head = json.dumps({"arguments": line, "input": given, "status": done.returncode})
            (FIXTURES / f"outputs/{name}.txt").write_text(f"{head}\n{done.stdout}")

    def record_commands(self) -> None:
        lines = []
        for command in re.findall(r"^  ([a-z]+)  ", self.vaultc("--help").stdout, re.M):
            lines.append(command)
            text = self.vaultc(command, "--help").stdout
            for option in re.findall(r"^ +((?:-\w, )?--[\w-]+(?: \S+)?)", text, re.M):
                words = [word for word in re.split(r"[ ,|]+", option) if not word.isupper()]
                lines.append(" ".join([command, *words]))
        (FIXTURES / "commands.txt").write_text("\n".join(lines) + "\n")

    def test_record(self) -> None:
        self.record_stored_files()
        self.record_outputs()
        self.record_commands()


enter_own_mounts()
unittest.main()
