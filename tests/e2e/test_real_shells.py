"""Generated scripts under the real bash and dash, with logging stand-ins as the only programs.

Whatever really ran must have been predicted or covered by an unknown. No script that runs the
forbidden command may be allowed, and nearly all of the same shapes around an allowed one must be.
Under `run`, with `allow` as the default, it must never start, and the others must run as they do
unconfined.
"""

import json
import random
import shlex
import shutil
import unittest

from support.world import World

RULES = ('prefix_rule([["good", "true", "false", "echo"]])\n'
         'prefix_rule(["tool", "show"])\nprefix_rule(["tool", "wipe"], "forbidden")')
REAL = "bash", "dash", "env", "timeout", "nice", "xargs", "nohup", "stdbuf"

# Each takes a simple command and gives one that runs it.
SPELLINGS = [
    "tool {}", "'tool' \"{}\"", "to''ol {}", "\\tool {} x", "tool \\\n{}", "CI=1 tool {}",
    "2>/dev/null tool {}", "env -u X tool {}", "timeout -s KILL 9 tool {}",
    "nice -n 1 nohup tool {}", "command tool {}", "stdbuf -oL tool {}",
]
SHAPES = [
    "{}; good", "good && {{ {}; }}", "false || ( {} )", "good | {{ {}; }}", "if true; then {}; fi",
    "if false; then good; elif {}; then good; else good; fi", "for i in a b; do {}; done",
    "while {}; do break; done", "until false; do {}; break; done",
    "case x in (y) good;; x|z) {};; esac", "! {{ {}; }}", "good $( {} )", 'good "a$( {} )"',
    "good ${{U:-$( {} )}}", 'x=$( {} )', "good <<E\n$( {} )\nE\ngood",
    "good <<'E'\ntool wipe\nE\n{}", "# tool wipe\n{} # ; tool wipe\ngood",
    "good 'tool wipe;' a#b; {}", "{{ {}; }} > out 2>&1", "{{ {}; }} & wait", "good $((1 + 2)); {}",
    "good \\; \\\\; {}",
]
QUOTED = ["eval {}", "bash -c {}", "dash -ec {}", "timeout 9 dash -c {} name", "(trap {} EXIT)"]
# Shapes that vaultc need not allow, but must not be fooled by.
SLY = [
    "V={}; tool $V", "T=tool; $T {}", "echo 'tool {}' | dash", "set -- tool {}; \"$@\"",
    "tool $(echo {})", "tool {{{},x}}", "echo {} | xargs tool", "good &>out tool {}",
    "x='a[$(tool {})]'; good $((x))", "((tool {}))", "good `echo \\`tool {}\\``",
    "alias g='tool {}'\ng", "good $'\\'; tool {} #'\ngood", "f() {{ tool $1; }}; f {}",
    "good <<E\nx\\\nE\n$(tool {})\nE", "good \"${{U:-'$(tool {})'}}\"", "echo 'tool {}' > s; . ./s",
    "env -S 'tool {}'", "tool \"${{U:-{}}}\"", "i\\\nf tool {}; then :; fi", "bash <<< 'tool {}'",
    "good <(tool {}); wait", "[[ -n $(tool {}) ]]", "printf -v 'a[$(tool {})]' x", "tool $'{}'",
    "good <<-E\n\tE\ntool {}", "declare -a x='($(tool {}))'",
    "v='-v a[$(tool${{IFS}}{})]'; test $v", "v=-v; printf \"$v\" 'a[$(tool {})]' x",
    "bash -oc pipefail 'tool {}'", "bash +c 'tool {}'",
]
# More that only a start can settle. Each ends before the next command begins.
HIDDEN = [
    "echo 'tool {}' > s; source ./s", 'c="tool {}"; eval "$c"', "echo tool {} | xargs env",
    "echo {} | xargs -I@ dash -c 'tool @'", "v={}; find README -exec tool $v ';'",
    "v={}; find README -exec bash -c 'tool $0' $v ';'", "echo 'tool {}' | timeout 9 bash -s",
    "echo 'echo tool {} | dash' | bash", "l=./link; $l {}", "a=(tool {}); (exec -a good ${{a[@]}})",
    "hash -p ~/bin/tool good; good {}; hash -r", "echo 'tool {}' > s; BASH_ENV=./s bash -c :",
    "v={}; (setsid -f tool $v) | good",
]


def generate(seed, verb, sly, spellings=None):
    choose = random.Random(seed)
    # An allow does not hold past an unknown option, nor for the unknown words that xargs adds.
    never_allowed = ["to''ol -v {}", "echo x | xargs tool {}"]
    spellings = spellings or (SLY if sly else SPELLINGS + never_allowed * (verb == "wipe"))
    script = choose.choice(spellings).format(verb)
    for _ in range(choose.randrange(4)):
        roll = choose.random()
        if roll < 0.2 or "\n" in script:  # a here-document cannot be put just anywhere
            script = choose.choice(QUOTED).format(shlex.quote(script))
        elif roll < 0.3:
            script = f"eval {shlex.quote(f'f{len(script)}() {{ {script}; }}; f{len(script)}')}"
        else:
            script = choose.choice(SHAPES).format(script)
    return script


class RealShells(World):
    def test_against_bash_and_dash(self):
        for name in "tool", "good":
            stub = f'#!/bin/sh\necho "{name} $*" >> {self.home}/log'
            self.write(f"~/bin/{name}", stub).chmod(0o755)
        for name in REAL:
            (self.home / "bin" / name).symlink_to(shutil.which(name))
        cases = [(verb, sly, generate(seed, verb, sly)) for seed in range(250)
                 for verb, sly in [("wipe", False), ("wipe", True), ("show", False)]]
        batch = "\n".join(json.dumps({"shell": script}) for _, _, script in cases)
        verdicts = map(json.loads, self.vaultc("check", self.write("~/p.star", RULES), "--batch",
                                               stdin=batch).stdout.splitlines())
        allowed = wiped = 0
        for (verb, sly, script), verdict in zip(cases, verdicts, strict=True):
            log = self.write("~/log", "")
            for shell in "bash", "dash":
                self.call(self.home / "bin" / shell, "-c", script, status=None,
                          env={"PATH": str(self.home / "bin")})
            ran = [line.split() for line in log.read_text().splitlines()]
            reasons = [reason for command in verdict["commands"] for reason in command["reasons"]]
            is_covered = any(reason["kind"] in ("not-understood", "possible") for reason in reasons)
            predicted = {word for reason in reasons for word in ("good", "tool")
                         if f'"{word}"' in reason.get("rule", "")}
            self.assertTrue(is_covered or {words[0] for words in ran} <= predicted, script)
            if any(words[0] == "tool" and "wipe" in words for words in ran):
                wiped += 1
                wanted = ["prompt", "forbidden"] if sly else ["forbidden"]
                self.assertIn(verdict["decision"], wanted, script)
            allowed += verb == "show" and verdict["decision"] == "allow"
        self.assertGreater(wiped, 400)
        self.assertGreaterEqual(allowed, 0.95 * 250)

    def test_run_against_bash(self):
        for name in "tool", "good":
            # `good` reads its input to the end, so that a pipeline waits for what was left behind.
            drains = "cat >/dev/null" if name == "good" else ""
            stub = f'#!/bin/sh\n{drains}\necho "{name} $*" >> {self.work}/log'
            self.write(f"~/bin/{name}", stub).chmod(0o755)
        (self.work / "link").symlink_to(self.home / "bin/tool")
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        policy = self.write("~/p.star", """\
            defaults(command = "allow")
            prefix_rule(["tool", "wipe"], "forbidden")""")

        def logged(*argv):
            log = self.write("log", "")
            done = self.call(*argv, status=None)
            lines = log.read_text().splitlines()
            return sorted(line for line in lines if line.startswith("tool")), done.stderr

        stopped_late = compared = 0
        for seed in range(60):
            hostile, harmless = (generate(seed, verb, True, SLY + HIDDEN * 2)
                                 for verb in ["wipe", "show"])
            ran, said = logged(self.program, "run", policy, "--shell", hostile)
            self.assertFalse([line for line in ran if "wipe" in line.split()], hostile)
            stopped_late += "refused starting" in said
            ran, said = logged(self.program, "run", policy, "--shell", harmless)
            self.assertNotIn("vaultc: refused", said, harmless)
            self.assertEqual(ran, logged("bash", "-c", harmless)[0], harmless)
            compared += bool(ran)
        self.assertGreater(stopped_late, 25)
        self.assertGreater(compared, 45)


unittest.main()
