"""A person mentions an agent on a loopback Discord, and the embedded model answers.

python -m benchmarks.discord_mention [MODEL]
"""

import sys
import tempfile
from pathlib import Path

from tests.homes import table
from tests.servers.discord import DiscordServer
from tests.society.features.channels.village import ask

QUESTIONS = (
    "what should I plant in spring?",
    "do you like the rain?",
    "my tomatoes are dying. Any advice?",
    "what did you do today?",
    "what is the capital of France?",
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, DiscordServer() as server:
        answers, home = ask(Path(folder), server, QUESTIONS, (*sys.argv[1:], "local")[0])
        wakes = table(home, "wakes", trigger="mention")
    for question, answer in zip(QUESTIONS, answers, strict=True):
        _, _, words = answer["content"].partition("\n")
        print(f"kim: @Ada {question}\n{answer['author']['username']}: {words}\n")
    print(f"{len(answers)} mentions answered, with {len(wakes)} wakes brought forward.")
