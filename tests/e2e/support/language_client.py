"""A small client of the Language Server Protocol, which can also send what no editor would."""

import json
import os
import re
import select
import subprocess
import time


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position(text, offset):
    before = text[:offset].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset(text, place):
    lines = text.split("\n")
    units = lines[place["line"]].encode("utf-16-le")[:2 * place["character"]]
    return sum(len(line) + 1 for line in lines[:place["line"]]) + len(units.decode("utf-16-le"))


def marked(text, span):
    return text[offset(text, span["start"]):offset(text, span["end"])]


def edited(text, edits):
    spans = [(offset(text, edit["range"]["start"]), offset(text, edit["range"]["end"]),
              edit["newText"]) for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, world, *wrapper, initialize=True):
        self.process = subprocess.Popen([*wrapper, world.program, "lsp"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, **world.process_options())
        world.addCleanup(self.close)
        self.bytes = b""
        self.unread = []
        self.last_id = 0
        self.version = 0
        if initialize:
            self.capabilities = self.request("initialize", {"capabilities": {}})["capabilities"]
            self.notify("initialized", {})

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def send_bytes(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message):
        self.send_bytes(framed(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def receive(self):
        deadline = time.monotonic() + 60
        while True:
            header = re.match(rb"Content-Length: (\d+)\r\n\r\n", self.bytes)
            if header and len(self.bytes) >= (end := header.end() + int(header[1])):
                body, self.bytes = self.bytes[header.end():end], self.bytes[end:]
                return json.loads(body)
            output = self.process.stdout.fileno()
            seconds_left = max(0, deadline - time.monotonic())
            assert select.select([output], [], [], seconds_left)[0], "it stalled"
            more = os.read(output, 1 << 16)
            assert more, "it ended"
            self.bytes += more

    def wait_for(self, is_wanted):
        at = 0
        while True:
            if at == len(self.unread):
                self.unread.append(self.receive())
            if is_wanted(self.unread[at]):
                return self.unread.pop(at)
            at += 1

    def ask(self, method, params=None):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def reply(self, number):
        return self.wait_for(lambda message: message.get("id", "none") == number)

    def request(self, method, params=None):
        reply = self.reply(self.ask(method, params))
        assert "result" in reply, reply
        return reply["result"]

    def open(self, path, text):
        """A `‸` in the text is where later requests put the cursor."""
        self.uri = path if isinstance(path, str) else path.as_uri()
        self.text = text.replace("‸", "")
        self.cursor = position(text, max(text.find("‸"), 0))
        self.version += 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri, "languageId": "starlark", "version": self.version, "text": self.text}})

    def change(self, start, end, new):
        span = {"start": position(self.text, start), "end": position(self.text, end)}
        self.text = self.text[:start] + new + self.text[end:]
        self.version += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": span, "text": new}]})

    def at_cursor(self):
        return {"textDocument": {"uri": self.uri}, "position": self.cursor,
                "range": {"start": self.cursor, "end": self.cursor}}

    def about(self, feature):
        return self.request("textDocument/" + feature, self.at_cursor())

    def published(self, is_wanted):
        found = self.wait_for(
            lambda message: message.get("method") == "textDocument/publishDiagnostics"
            and is_wanted(message["params"]))
        return found["params"]["diagnostics"]

    def diagnostics(self):
        """Of the latest text."""
        return self.published(lambda params: params["version"] == self.version)
