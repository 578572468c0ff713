"""Say 500 messages on a loopback Discord, across dropped connections, 429s and three SIGKILLs.

python -m benchmarks.discord_gaps [MESSAGES [KILLS]]
"""

import sys
import tempfile
from pathlib import Path

from tests.servers.discord import DiscordServer
from tests.society.features.channels.village import flood, heard

if __name__ == "__main__":
    count, kills = (int(each) for each in (*sys.argv[1:], *(500, 3)[len(sys.argv) - 1 :]))
    with tempfile.TemporaryDirectory() as folder, DiscordServer() as server:
        said, home = flood(Path(folder), server, count, kills)
        arrived = [row["text"] for row in heard(home)]
    counts = server.counts
    print(f"{len(said)} said, across {kills} kills, {counts['resumes']} resumed connections,")
    print(f"{counts['identifies']} sessions and {counts['429']} answers of 429.")
    print(f"lost {len(set(said) - set(arrived))}, doubled {len(arrived) - len(set(arrived))},")
    print("in order" if arrived == said else "OUT OF ORDER")
    sys.exit(arrived != said)
