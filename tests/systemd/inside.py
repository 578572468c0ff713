"""Runs in the guest: commands from the serial port, and a stand-in model and webhook."""

import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8080
KEY = "sk-only-the-guest-knows-this"
HOOK = f"http://127.0.0.1:{PORT}/hook/only-the-guest-knows-this"
RECORD = "/var/log/stand-in.jsonl"


def record(kind, text=""):
    with Path(RECORD).open("a") as file:
        file.write(json.dumps([kind, text]) + "\n")
        file.flush()
        os.fsync(file.fileno())


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if HOOK.endswith(self.path):
            for alert in body["alerts"]:
                record("alert", alert["text"])
            return self.answer(200, {})
        if self.headers["Authorization"] != f"Bearer {KEY}":
            return self.answer(401, {"error": {"message": "Wrong key."}})
        record("asked")
        time.sleep(3)  # So that a power cut finds calls in flight.
        record("answered")
        choice = {"index": 0, "message": reply_to(body), "finish_reason": "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        return self.answer(200, {"id": "1", "model": "m", "choices": [choice], "usage": usage})

    def answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def reply_to(body):
    if not body.get("tools"):
        return {"role": "assistant", "content": "{}"}
    words = f"The tide stands at {os.urandom(8).hex()}."
    sleep = {"name": "sleep", "arguments": json.dumps({"journal": words, "carry_forward": words})}
    call = {"id": os.urandom(8).hex(), "type": "function", "function": sleep}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def serve_commands():
    with Path("/dev/virtio-ports/commands").open("r+b", buffering=0) as port:
        port.write(b'"up"\n')
        for line in port:
            user, command, given = json.loads(line)
            shell = ["runuser", "-u", user, "--", "bash", "-c"]
            done = subprocess.run(
                [*shell, command], input=given, capture_output=True, text=True, errors="replace"
            )
            answer = json.dumps([done.returncode, done.stdout, done.stderr]).encode() + b"\n"
            while answer:
                answer = answer[port.write(answer) :]


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", PORT), StandIn)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    while not Path("/dev/virtio-ports/commands").exists():
        time.sleep(0.5)
    serve_commands()
