import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from habitat.errors import BadInput
from habitat.home import homes
from tests.habitat.memory.in_a_society.lives import home_of, remembered
from tests.habitat.memory.minds import Thesaurus
from tests.homes import calling, run, sleep, society, table

FACT = "My car broke down."
ASKED = '[wake]\njournal_tail = 0\n[[events]]\nat = "1h"\nsay = "Any automobile?"\n'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.path == "/v1/embeddings"
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        self.server.tokens += (tokens := sum(len(text.split()) for text in texts))
        vectors = [Thesaurus(automobile="car").vector(text).tolist() for text in texts]
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)][::-1]
        body = json.dumps({"data": data, "usage": {"prompt_tokens": tokens}}).encode()
        self.send_response(self.server.status)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as made:
        made.tokens, made.status = 0, 200
        thread = threading.Thread(target=made.serve_forever, args=(0.01,))
        thread.start()
        yield made
        made.shutdown()
        thread.join()


def served_home(path, server, price):
    address = f"http://127.0.0.1:{server.server_port}/v1"
    model = f'[models.vec]\nbase_url = "{address}"\nmodel = "e"\ninput_price = "{price}"\n'
    return home_of(path, 'embedder = "vec"', more=ASKED + model)


def last_recalled(home):
    sections = []

    def script(request):
        sections.append(remembered(request))
        return calling(sleep(FACT))

    run(home, "90m", script)
    return "".join(sections[-1])


def test_a_paid_endpoint_spends_only_through_the_meter(tmp_path, server):
    home = served_home(tmp_path, server, "2.00")
    assert FACT in last_recalled(home)
    done = society("recall", home, "Ada", "car trouble")
    assert FACT in done.stdout
    assert "keywords alone" in done.stderr
    calls = table(home, "calls", process="embedding", agent="Ada", paid=True)
    assert sum(call["micro_usd"] for call in calls) == 2 * server.tokens > 0


def test_a_free_endpoint_serves_commands_too(tmp_path, server):
    home = served_home(tmp_path, server, "0")
    last_recalled(home)
    assert FACT in society("recall", home, "Ada", "an automobile").stdout
    assert "2 memories" in society("memory", "index", home, "Ada").stdout


@pytest.mark.parametrize("is_served", [True, False])
def test_an_embedder_that_fails_is_reported_and_stops_nobody(tmp_path, server, is_served):
    server.status = 401
    missing = 'embedder = "./missing"'
    home = (
        served_home(tmp_path, server, "0") if is_served else home_of(tmp_path, missing, more=ASKED)
    )
    assert last_recalled(home) == ""
    assert len(table(home, "journal")) == 2
    assert any("keywords alone" in event["text"] for event in table(home, "events", kind="alert"))
    done = society("recall", home, "Ada", "car")
    assert FACT in done.stdout
    assert "keywords alone" in done.stderr


@pytest.mark.parametrize(
    ("name", "told"), [("locl", "Did you mean 'local'?"), ("vec", "no input_price")]
)
def test_a_wrong_embedder_is_refused_before_anything_runs(tmp_path, name, told):
    unpriced = '[models.vec]\nbase_url = "http://127.0.0.1:9/v1"\nmodel = "e"\n'
    with pytest.raises(BadInput, match=told):
        homes.load_config(home_of(tmp_path, f'embedder = "{name}"', more=unpriced))
