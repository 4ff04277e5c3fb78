"""Simulated people, who keep their own record of what the server acknowledged."""

import json
import random
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException

PATIENCE_SECONDS = 300
ABANDON, SKIP, REPEAT, HANG_UP, CORRECT, DISAGREE = 0.04, 0.01, 0.05, 0.03, 0.02, 0.2


@dataclass(frozen=True)
class Receipt:
    assignment: int
    key: str
    events: list
    annotation: int


@dataclass
class Ledger:
    receipts: list[Receipt] = field(default_factory=list)
    corrections: dict[int, int] = field(default_factory=dict)  # how many labels each one took
    links: Counter = field(default_factory=Counter)  # answers to each assignment of the Link queue
    tally: Counter = field(default_factory=Counter)
    break_time: threading.Lock = field(default_factory=threading.Lock)  # held while people rest
    lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, what):
        with self.lock:
            self.tally[what] += 1


class Caller:
    def __init__(self, port, token, ledger):
        self.port, self.ledger = port, ledger
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        self.http = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)

    def call(self, path, body=None, method="POST", **headers):
        """Try until the server gives an answer, as the pages do."""
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                self.http.request(method, path, data, self.headers | headers)
                response = self.http.getresponse()
                content = response.read()
                if response.status < 500:
                    is_json = response.getheader("Content-Type") == "application/json"
                    return response.status, json.loads(content) if is_json else content or None
                self.ledger.count(f"status {response.status}")
            except (OSError, HTTPException):
                self.http.close()
            self.ledger.count("retries")
            time.sleep(0.5)
        raise TimeoutError(path)

    def hang_up(self, path, body):
        """Send without waiting for the answer, so that the retry races with it."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as http, suppress(OSError):
            http.request("POST", path, json.dumps(body), self.headers)


class Annotator(Caller):
    def __init__(self, port, token, ledger, *, seed, end_lease):
        super().__init__(port, token, ledger)
        self.random, self.end_lease = random.Random(seed), end_lease
        self.put_aside = []

    def chance(self, share):
        return self.random.random() < share

    def work(self, base, until):
        while not until.is_set():
            if self.ledger.break_time.locked():
                time.sleep(0.1)
                continue
            if self.put_aside and self.chance(0.2):
                self.ledger.count("late answers")
                self.answer(self.put_aside.pop())
            [queue] = self.random.choices(["annotate", "adjudicate", "audit"], [85, 13, 2])
            status, assignment = self.call(f"{base}/queues/{queue}/next")
            assert status in (200, 204), assignment
            if assignment is None:
                time.sleep(0.05)
                continue
            if self.chance(ABANDON):
                self.ledger.count("abandoned leases")
                self.end_lease(assignment["id"])
                self.put_aside += [assignment] * self.chance(0.5)
                time.sleep(self.random.random())  # someone else takes the slot
            elif self.chance(SKIP):
                self.call(f"/api/assignments/{assignment['id']}/skip")
            else:
                self.answer(assignment)
                if self.chance(CORRECT):
                    self.answer(assignment)

    def answer(self, assignment):
        word = assignment["sentence"]["text"].split()[0]
        trigger = {"start": 0, "end": len(word)}
        event = {"type": "Exchange of Fire", "trigger": trigger, "arguments": []}
        events = [] if self.chance(DISAGREE) else [event]
        body = {"events": events, "key": f"{self.random.getrandbits(64):x}"}
        path = f"/api/assignments/{assignment['id']}/submit"
        if self.chance(HANG_UP):
            self.ledger.count("repeats")
            self.hang_up(path, body)
        for repeat in range(1 + self.chance(REPEAT)):
            self.ledger.count("repeats" if repeat else "submits")
            status, reply = self.call(path, body)
            assert status in (200, 409), reply
            if status == 200:
                receipt = Receipt(assignment["id"], body["key"], events, reply["id"])
                self.ledger.receipts.append(receipt)
            else:
                self.ledger.count("refused as too late")
