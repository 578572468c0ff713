"""An operator's webhook, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "dummy-alert-token-4711"
CARE = '[care]\nalert_webhook_env = "ALERT_HOOK"\n'


class Hook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/hooks/{TOKEN}"
        self.mishaps = []
        """What to do with the next requests: a status, or "hang"."""
        self.bodies = []
        self.closing = threading.Event()

    def told(self, kind="alert"):
        alerts = (alert for body in self.bodies for alert in body["alerts"])
        return [alert["text"] for alert in alerts if alert["kind"] == kind]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.mishaps.pop(0) if self.server.mishaps else 204
        if status == "hang":
            self.server.closing.wait()
            return
        if status == 204:
            self.server.bodies.append(body)
        self.send_response(status, None if status == 204 else f"Not at {self.server.address}")
        self.send_header("Location", self.server.address)
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def listening():
    with Hook() as hook:
        threading.Thread(target=hook.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield hook
        finally:
            hook.closing.set()
            hook.shutdown()
