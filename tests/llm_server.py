"""An OpenAI-compatible server on loopback that answers, or misbehaves, as a test tells it to."""

import json
import threading
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from extraction.llm.answers import Answer
from extraction.llm.ledger import Ledger

KEY = "sk-mock-5f1c9a7e3b2d4c6a"


def quoted(type, trigger, **roles):
    """An event as an LLM writes it."""
    arguments = [{"role": role, "text": words, "occurrence": 1} for role, words in roles.items()]
    return {"type": type, "trigger": {"text": trigger, "occurrence": 1}, "arguments": arguments}


def says(content, finish="stop", tokens=100, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}

    def act(handler):
        used = tokens or 0
        if tokens == "most":  # as a tokenizer with one token for each byte would count
            sent = sum(len(each["content"].encode()) for each in handler.body["messages"])
            used = sent + handler.body["max_tokens"]
        handler.server.charged.append(used)
        usage = {"usage": {"prompt_tokens": used - 1, "completion_tokens": 1}} if used else {}
        handler.reply(200, {"choices": [choice], **usage})

    return act


def finds(*events, **options):
    return says(json.dumps({"events": events}), **options)


def fails(status, message="No.", code=None, **headers):
    error = {"error": {"message": message, "code": code}}
    return lambda handler: handler.reply(status, error, **headers)


def stalls(handler):
    handler.server.closing.wait(30)


def trickles(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


def hangs_up(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", "1000")
    handler.end_headers()
    handler.wfile.write(b'{"choices": [')


refuses = says(None, refusal="I cannot help with that.")
truncates = says('{"events": [{"type": "Fi', finish="length")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self.body)
        self.server.keys.append(self.headers["Authorization"])
        try:
            act = self.server.script.popleft()
        except IndexError:
            act = self.server.usually(self.body["messages"][-1]["content"])
        with suppress(ConnectionError):
            act(self)

    def reply(self, status, body, **headers):
        data = json.dumps(body).encode()
        self.send_response(status)
        headers = {"Content_Type": "application/json", "Content_Length": len(data), **headers}
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class MockLlm(ThreadingHTTPServer):
    """It follows its `script`, and after that does what `usually` gives for the sentence."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.usually = deque(), lambda text: finds()
        self.requests, self.keys, self.charged = [], [], []
        self.closing = threading.Event()

    @property
    def asked(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    @property
    def all_sent(self):
        return "\n".join(m["content"] for request in self.requests for m in request["messages"])


@contextmanager
def mock_llm():
    with MockLlm() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class MemoryLedger(Ledger):
    def __init__(self, cap: int) -> None:
        self.cap, self.spent = cap, 0
        self.answers: dict[str, Answer] = {}

    def recall(self, text: str, request: str) -> Answer | None:
        return self.answers.get(request)

    def keep(self, text: str, request: str, answer: Answer) -> None:
        self.answers[request] = answer

    def reserve(self, tokens: int) -> bool:
        fits = self.spent + tokens <= self.cap
        self.spent += tokens if fits else 0
        return fits

    def settle(self, reserved: int, used: int) -> None:
        self.spent += used - reserved
