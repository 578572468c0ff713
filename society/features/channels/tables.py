"""The tables of what is sent to channels. The messages themselves are the kernel's."""

from habitat.store.sql_table import Forgetting, InFork, SqlTable

TABLES = (
    SqlTable("channel_receipts", forgetting=Forgetting(names=("channel", "key"))),
    SqlTable("channel_outbox", in_fork=InFork.EMPTIED),
    SqlTable("channel_marks", in_fork=InFork.EMPTIED),
)
