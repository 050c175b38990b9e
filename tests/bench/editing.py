"""How fast `fmt` and the language server are, and whether the server grows."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from deciding import check, rules
from timing import Bench, Benchmark, Figure, write


class Editor:
    """Has one file open in a language server."""

    def __init__(self, server: subprocess.Popen[bytes], file: str) -> None:
        assert server.stdin and server.stdout
        self.input, self.output, self.process = server.stdin, server.stdout, server.pid
        self.document: dict[str, Any] = {"uri": Path(file).resolve().as_uri(), "version": 0}
        self.send(id=1, method="initialize", params={"capabilities": {}})
        self.receive()
        self.send(method="textDocument/didOpen",
                  params={"textDocument": {**self.document, "text": Path(file).read_text()}})
        self.receive()

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().split()[1])
        self.output.readline()
        return json.loads(self.output.read(length))

    def seconds_for_edit(self) -> float:
        """From a keystroke to its diagnostics."""
        self.document["version"] += 1
        start = {"line": 0, "character": 0}
        began = time.perf_counter()
        self.send(method="textDocument/didChange", params={
            "textDocument": self.document,
            "contentChanges": [{"range": {"start": start, "end": start}, "text": "\n"}]})
        published = self.receive()["params"]
        elapsed = time.perf_counter() - began
        if published["version"] != self.document["version"] or published["diagnostics"]:
            raise SystemExit(f"unexpected diagnostics: {published}")
        return elapsed

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def formatting(bench: Bench) -> list[Figure]:
    untidy = Path(rules(10_000)).read_text().replace(" = ", "=").replace('"', "'")

    def write_untidy() -> None:
        write("untidy.rules", untidy)

    checked, rewritten, unchanged = bench.medians(
        20, check(bench, 10_000), bench.job("fmt", "untidy.rules"), bench.job("fmt", rules(10_000)),
        compare=False, before_each=write_untidy)
    return [Figure("fmt, 10,000 rules, each changed: times check", rewritten / checked, 3),
            Figure("fmt, 10,000 rules, none changed: times check", unchanged / checked, 3)]


def serving(bench: Bench) -> list[Figure]:
    file = rules(1000)
    linted, = bench.medians(30, bench.job("lint", file), compare=False)
    with subprocess.Popen([bench.vaultc, "lsp"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as server:
        editor = Editor(server, file)
        times = [editor.seconds_for_edit() for _ in range(10)]
        before = editor.resident_mib()
        times += [editor.seconds_for_edit() for _ in range(1000)]
        after = editor.resident_mib()
    print(f"{statistics.median(times) * 1000:10.2f} ms  vaultc lsp, from an edit to diagnostics")
    return [Figure("lsp, an edit to 1,000 rules: times lint", statistics.median(times) / linted, 3),
            Figure("lsp, memory after 1,000 edits: times that before", after / before, 1.1)]


BENCHMARKS: dict[str, Benchmark] = {"fmt": formatting, "lsp": serving}
