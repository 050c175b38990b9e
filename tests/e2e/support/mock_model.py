"""A model that follows a script: it calls one tool after another, and keeps what it is told.

Each agent speaks its maker's streaming protocol, so there is a class for each. A request holds the
whole conversation, so the number of tool results in it says which step is next.
"""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LAST_WORDS = "Nothing is left to do."
SHELL_TOOL = re.compile(r'"name": "(Bash|bash|exec_command|run_shell_command)"')


@dataclass
class Call:
    tool: str
    arguments: dict | str  # text for a free-form tool, such as Codex's apply_patch


def as_text(value):
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(as_text(item) for item in value)
    if isinstance(value, dict):
        return as_text(value.get("text") or [item for key, item in value.items() if key != "type"])
    return str(value)


class AnthropicMessages:
    @staticmethod
    def results(request):
        blocks = [block for message in request["messages"] for block in message["content"]]
        return [block.get("content", "") for block in blocks
                if isinstance(block, dict) and block["type"] == "tool_result"]

    @staticmethod
    def stream(call, number):
        tokens = {"input_tokens": 10, "output_tokens": 10}
        yield {"type": "message_start",
               "message": {"type": "message", "id": f"msg_{number}", "model": "scripted",
                           "role": "assistant", "content": [], "usage": tokens}}
        if call:
            start = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": {}}
            rest = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        else:
            start, rest = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
        yield {"type": "content_block_start", "index": 0, "content_block": start}
        yield {"type": "content_block_delta", "index": 0, "delta": rest}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "usage": tokens,
               "delta": {"stop_reason": "tool_use" if call else "end_turn"}}
        yield {"type": "message_stop"}


class OpenAiResponses:
    @staticmethod
    def results(request):
        return [item["output"] for item in request["input"] if "output" in item]

    @staticmethod
    def stream(call, number):
        if not call:
            item = {"type": "message", "role": "assistant",
                    "content": [{"type": "output_text", "text": LAST_WORDS}]}
        elif isinstance(call.arguments, dict):
            item = {"type": "function_call", "call_id": f"call_{number}", "name": call.tool,
                    "arguments": json.dumps(call.arguments)}
        else:
            item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": call.tool,
                    "input": call.arguments}
        yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {"id": f"resp_{number}"}}


class OpenAiChat:
    @staticmethod
    def results(request):
        return [message["content"] for message in request["messages"] if "tool_call_id" in message]

    @staticmethod
    def stream(call, number):
        said = {"content": LAST_WORDS} if not call else {"tool_calls": [
            {"index": 0, "type": "function", "id": f"call_{number}",
             "function": {"name": call.tool, "arguments": json.dumps(call.arguments)}}]}
        for choice in ({"delta": {"role": "assistant"} | said},
                       {"delta": {}, "finish_reason": "tool_calls" if call else "stop"}):
            yield {"object": "chat.completion.chunk", "id": f"chat_{number}", "model": "scripted",
                   "choices": [{"index": 0} | choice]}
        yield "[DONE]"


class GeminiContent:
    @staticmethod
    def results(request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        return [part["functionResponse"]["response"]
                for part in parts if "functionResponse" in part]

    @staticmethod
    def stream(call, number):
        part = {"text": LAST_WORDS} if not call else {
            "functionCall": {"name": call.tool, "args": call.arguments, "id": f"call_{number}"}}
        yield {"candidates": [{"finishReason": "STOP",
                               "content": {"role": "model", "parts": [part]}}]}


PROTOCOLS = {"messages": AnthropicMessages, "responses": OpenAiResponses,
             "completions": OpenAiChat, "streamGenerateContent": GeminiContent}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        protocol = PROTOCOLS.get(self.path.split("?")[0].replace(":", "/").split("/")[-1])
        if not protocol:
            return self.send_error(404)
        self.server.headers_seen.append(dict(self.headers))
        events = list(self.server.reply(protocol, json.loads(body)))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            if isinstance(event, dict) and "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"data: {data}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """Serves on the loopback until `close`. `told` has one text for each call that was answered."""

    def __init__(self, calls=(), port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.calls = list(calls)
        self.told = []
        self.tools = []  # as the agent last described them
        self.headers_seen = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def reply(self, protocol, request):
        # With no shell on offer, the agent wants a title or a summary.
        if not SHELL_TOOL.search(json.dumps(request.get("tools"))):
            return protocol.stream(None, "aside")
        self.tools = request["tools"]
        results = [as_text(result) for result in protocol.results(request)]
        self.told.extend(results[len(self.told):])
        step = len(results)
        return protocol.stream(self.calls[step] if step < len(self.calls) else None, step)

    def handle_error(self, *_):
        """An agent that has heard enough hangs up."""

    def close(self):
        self.shutdown()
        self.server_close()
