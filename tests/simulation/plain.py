"""A small scenario with no trouble in it, for tests that add their own."""

from datetime import datetime

from actors.time import HOUR, SECOND, to_instant
from tests.simulation.scenario import KEY_NAME, MAIL, REAL, STORM, Scenario, Sitting

START = datetime.fromisoformat("2026-01-01T20:00Z")


def plain(kind=STORM, *, budget=(), ada=(), **trouble):
    is_real = kind == REAL
    model = {"base_url": "http://127.0.0.1/v1", "model": "paid", "api_key_env": KEY_NAME}
    model |= {"input_price": "1", "output_price": "5", "max_output_tokens": 800}
    model |= {"context_tokens": 32_000, "prompt_tokens": 600, "timeout": "2s", "patience": "1s"}
    model |= {"concurrency": 4}
    free = {key: value for key, value in model.items() if key not in ("base_url", "api_key_env")}
    free |= {"provider": "local", "model": "simulated/free", "tools": "native"}
    agent = {"heartbeat": "2s" if is_real else "3h", "reads": [], "channels": ["town.square"]}
    config = {
        "society": {"model": "paid"} | ({} if is_real else {"clock": "virtual", "start": START}),
        "budget": {"seed": "5", "daily_income": "1", "total_cap": "100", **dict(budget)},
        "memory": {"embedder": "none", "enabled": False},
        "learning": {"enabled": False},
        "channels": {"town": {"kind": "platform" if is_real else "commons", "rooms": ["square"]}},
        "mcp": {"mail": MAIL},
        "models": {"paid": model, "free": free},
        "agents": [{"name": "Ada", **agent, **dict(ada)}, {"name": "Bo", **agent}],
    }
    sitting = Sitting(12 * SECOND if is_real else 12 * HOUR, **trouble)
    return Scenario(1, kind, to_instant(START), config, [sitting], 0, 0, False)
