"""What the four servers share: HTTP in a thread, faults, a prompt cache and a bill."""

import base64
import hashlib
import json
import math
import random
import re
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.servers.script import Answer, Prompt, sensible

FREE_FAULTS = ("busy", "down", "no_money", "bad_key")
LOST_FAULTS = ("hang", "drop", "gateway", "garbled")
"""The model ran and the vendor bills, but the client learns nothing."""
ANSWERED_FAULTS = ("cut", "refusal")

PRICES = {"input": "3.00", "output": "15.00", "cache_read": "0.30", "cache_write": "3.75"}
THOUGHT_TOKENS = 12
_CACHE_STEP_BYTES = 512


class Rejected(Exception):
    def __init__(self, message, kind="invalid"):
        super().__init__(message)
        self.kind = kind


def require(condition, message):
    if not condition:
        raise Rejected(message)


def only_keys(value, allowed):
    unknown = value.keys() - set(allowed.split())
    require(not unknown, f"Unknown parameter: {sorted(unknown)}")


def json_object(text):
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    raise Rejected("Tool arguments must be a JSON object.")


def check_schema(schema, keywords, *, closed=False, all_required=False):
    only_keys(schema, f"type description enum properties required items anyOf {keywords}")
    require("type" in schema or "anyOf" in schema, "A schema must have a type.")
    properties = schema.get("properties", {})
    if schema.get("type") == "object":
        require(
            not closed or schema.get("additionalProperties") is False, "Objects must be closed."
        )
        everything = set(schema.get("required", ())) == set(properties)
        require(everything or not all_required, "Every property must be required.")
    inside = [*properties.values(), *schema.get("anyOf", ())]
    for inner in [*inside, schema["items"]] if "items" in schema else inside:
        check_schema(inner, keywords, closed=closed, all_required=all_required)


def parts_of(schema, depth=0):
    """The schema and all within it, each with the number of objects around it."""
    yield schema, depth
    for inner in schema.get("properties", {}).values():
        yield from parts_of(inner, depth + 1)
    choices = [inner for key in ("anyOf", "oneOf", "allOf") for inner in schema.get(key, ())]
    for inner in [*choices, schema["items"]] if "items" in schema else choices:
        yield from parts_of(inner, depth)


def add_tool(prompt, name, parameters, whole):
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), f"Invalid tool name {name!r}.")
    require(len(prompt.tools) < 128, "At most 128 may be given.")
    require(name not in prompt.tools, "Tool names must be unique.")
    require(parameters.get("type") == "object", "A tool's parameters must be an object.")
    prompt.tools[name] = parameters
    prompt.add(whole)


def arguments_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def arguments_value(arguments):
    """Where arguments travel as an object, broken ones arrive empty."""
    return {} if isinstance(arguments, str) else arguments


def sign(*things):
    digest = hashlib.sha512(json.dumps(things, sort_keys=True).encode()).digest()
    return base64.b64encode(digest).decode()


def tokens(*texts):
    return math.ceil(sum(len(text.encode()) + 8 for text in texts) / 4)


@dataclass
class Counts:
    input: int
    """Cached tokens included."""
    read: int = 0
    written: int = 0
    written_long: int = 0
    """Among those written."""
    output: int = 0
    """Thoughts included."""
    thoughts: int = 0


@dataclass
class Exchange:
    headers: dict
    prompt: Prompt | None = None
    fault: str | None = None
    micro_usd: int = 0
    counts: Counts | None = None


class Server(ABC):
    """`with ChatServer() as server:` serves from a thread until the block ends."""

    provider = model = path = ""
    base_path = ""
    halves_cache_reads = True
    cache_seconds = math.inf

    def __init__(
        self,
        script=sensible,
        *,
        key="plain-words-for-a-key",
        faults=None,
        seed=0,
        retry_after=0.01,
        context_tokens=200_000,
        cache_minimum=1_024,
        thinks=True,
    ):
        """`faults` gives the chance of each kind. With `key=None` it wants no key."""
        self.script, self.key, self.faults = script, key, dict(faults or {})
        self.retry_after, self.context_tokens = retry_after, context_tokens
        self.cache_minimum, self.thinks = cache_minimum, thinks
        self.prices = dict(PRICES)
        self.next_faults = deque()
        """Used up one a request, before any chance is taken. None is no fault."""
        self.canned = deque()
        """Of (status, headers, body): sent as they are, one a request, and not billed."""
        self.pages = {}
        """What a GET is answered with, by its path."""
        self.exchanges = []
        self.rejections = []
        """Why each malformed request was refused. A sound client leaves this empty."""
        self.now = time.time
        """The clock by which cached prefixes expire."""
        self.limits_schemas = True
        """Whether it refuses a schema of a size that the vendor was reported to refuse."""
        self.half_price = "open"
        """What its cheap tier does. Or "busy", "missing", or "ignored": it serves in full."""
        self.idle_seconds = 5
        """How long it keeps an idle connection, as uvicorn and llama.cpp do."""
        self.connections = []
        self._random = random.Random(seed)
        self._cache = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.base_path}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        self.hang_up()

    def hang_up(self):
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def key_name(self):
        return f"{type(self).__name__.removesuffix('Server').upper()}_TEST_KEY"

    @property
    def env(self):
        return {self.key_name: self.key} if self.key else {}

    def table(self, **changes):
        """The keys of a `[models.NAME]` table that leads here."""
        prices = {f"{kind}_price": price for kind, price in self.prices.items()}
        key = {"api_key_env": self.key_name} if self.key else {}
        mine = {"provider": self.provider, "base_url": self.url, "model": self.model}
        return mine | key | prices | changes

    def toml(self, name, **changes):
        lines = [f"{key} = {json.dumps(value)}" for key, value in self.table(**changes).items()]
        return "\n".join([f"[models.{name}]", *lines, ""])

    @property
    def prompts(self):
        return [exchange.prompt for exchange in self.exchanges if exchange.prompt]

    @property
    def billed_micro_usd(self):
        return sum(exchange.micro_usd for exchange in self.exchanges)

    @property
    def answered_micro_usd(self):
        return sum(e.micro_usd for e in self.exchanges if e.fault not in LOST_FAULTS)

    def paths(self):
        return [self.path]

    def key_in(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    @abstractmethod
    def parse(self, body, headers):
        """The request as a Prompt, or Rejected."""

    @abstractmethod
    def render(self, prompt, answer, counts, serial): ...

    @abstractmethod
    def error(self, kind, message):
        """The vendor's status and body for a fault, or for invalid, too_long or no_model."""

    def cached(self, prompt):
        """Tokens read and written, by a cache that keeps every prefix of its own accord."""
        data = "\0".join(prompt.pieces).encode()
        digest, read = hashlib.sha256(), 0
        for end in range(_CACHE_STEP_BYTES, len(data) + 1, _CACHE_STEP_BYTES):
            digest.update(data[end - _CACHE_STEP_BYTES : end])
            if end // 4 >= self.cache_minimum and self.holds(digest.digest()):
                read = end // 4
            self.keep(digest.digest(), self.cache_seconds)
        return read, 0

    def holds(self, prefix):
        """Whether the prefix is in the cache. Reading it starts its lifetime anew."""
        used, lifetime = self._cache.get(prefix, (0, 0))
        if is_held := self.now() - used < lifetime:
            self.keep(prefix, lifetime)
        return is_held

    def keep(self, prefix, seconds):
        self._cache[prefix] = self.now(), seconds

    def admit_to_half_price(self, prompt):
        if self.half_price in ("busy", "missing"):
            kind = "busy" if self.half_price == "busy" else "invalid"
            raise Rejected("This service tier is not available.", kind)
        prompt.half_price = self.half_price == "open"

    def ask(self, method, path, headers):
        """(status, headers, body) for a request with no body."""
        page = self.pages.get(path) if method == "GET" else None
        return 404 if page is None else 200, {}, page or "Not found."

    def respond(self, path, headers, data):
        """(status, headers, body), or None to close the connection without a word."""
        with self._lock:
            self.exchanges.append(exchange := Exchange(headers))
            serial = len(self.exchanges)
            if self.canned:
                return self.canned.popleft()
            try:
                exchange.prompt = prompt = self._admit(path, headers, data)
            except Rejected as why:
                self.rejections.append(str(why))
                status, body = self.error(why.kind, str(why))
                return status, {}, body
            exchange.fault = fault = self._draw_fault()
        if fault in FREE_FAULTS:
            status, body = self.error(fault, "Try again later.")
            return status, self.wait_headers() if fault == "busy" else {}, body
        answer = self.script(prompt)  # Outside the lock, so that a script may hold a call open.
        with self._lock:
            answer, exchange.counts = self._count(prompt, answer, fault)
            exchange.micro_usd = self._cost(exchange.counts, prompt.half_price)
        body = self.render(prompt, answer, exchange.counts, serial)
        if fault == "hang":
            self._closing.wait()
        return {
            None: (200, {}, body),
            "garbled": (200, {}, json.dumps(body)[:40]),
            "gateway": (504, {}, "<html>Gateway Time-out</html>"),
        }.get(None if fault in ANSWERED_FAULTS else fault)

    def wait_headers(self):
        whole, exact = math.ceil(self.retry_after), round(self.retry_after * 1000)
        return {"retry-after": str(whole), "retry-after-ms": str(exact)}

    def _admit(self, path, headers, data):
        if self.key and self.key_in(headers) != self.key:
            raise Rejected(f"Incorrect API key provided: {self.key_in(headers)}", "bad_key")
        body = json.loads(data)
        if path not in self.paths() or body.get("model", self.model) != self.model:
            raise Rejected("The model does not exist.", "no_model")
        try:
            prompt = self.parse(body, headers)
        except (KeyError, IndexError, TypeError) as error:
            raise Rejected(f"Missing or malformed: {error!r}") from None
        prompt.body = body
        require(prompt.max_tokens >= 1, "The output limit must be at least 1.")
        if tokens(*prompt.pieces) > self.context_tokens:
            raise Rejected(f"{tokens(*prompt.pieces)} > {self.context_tokens}", "too_long")
        return prompt

    def _draw_fault(self):
        if self.next_faults:
            return self.next_faults.popleft()
        draw = self._random.random()
        for fault, chance in self.faults.items():
            assert fault in FREE_FAULTS + LOST_FAULTS + ANSWERED_FAULTS
            if (draw := draw - chance) < 0:
                return fault
        return None

    def _count(self, prompt, answer, fault):
        if fault == "refusal":
            answer = Answer(stop="refused")
        thoughts = min(THOUGHT_TOKENS * self.thinks, prompt.max_tokens)
        output = thoughts + tokens(answer.text, *(n + arguments_text(a) for n, a in answer.calls))
        if fault == "cut" or output > prompt.max_tokens:
            calls = [(name, arguments_text(arguments)[:-3]) for name, arguments in answer.calls]
            answer = replace(answer, text=answer.text[:-3], calls=calls, stop="cut")
            output = prompt.max_tokens
        counts = Counts(tokens(*prompt.pieces), *self.cached(prompt))
        return answer, replace(counts, output=output, thoughts=thoughts)

    def _cost(self, counts, half_price):
        """Dollars per million tokens are micro-dollars per token."""
        used = {
            "input": counts.input - counts.read - counts.written,
            "output": counts.output,
            "cache_read": counts.read,
            "cache_write": counts.written - counts.written_long,
        }
        costs = {kind: Fraction(self.prices[kind]) * size for kind, size in used.items()}
        whole = sum(costs.values()) + 2 * Fraction(self.prices["input"]) * counts.written_long
        halved = whole - costs["cache_read"] * (not self.halves_cache_reads)
        return math.ceil(whole - halved * half_price / 2)


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.owner.connections.append(self.connection)
        self.connection.settimeout(self.server.owner.idle_seconds)
        with suppress(ConnectionError):  # The client may give up, or be killed, at any point.
            super().handle()

    def do_POST(self):
        if not (size := int(self.headers.get("content-length", 0))):
            self.do_GET()
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        data = self.rfile.read(size)
        if response := len(data) == size and self.server.owner.respond(self.path, headers, data):
            self._send(*response)
        else:
            self.close_connection = True

    def do_GET(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(*self.server.owner.ask(self.command, self.path, headers))

    def do_DELETE(self):
        self.do_GET()

    def _send(self, status, headers, body):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": str(len(data))}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
        self.close_connection |= "content-length" in headers  # It may be false.

    def log_message(self, *_):
        pass
