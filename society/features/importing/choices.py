"""The values of the command's options. They stand apart so that `--help` loads no reader."""

from enum import StrEnum


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    NOTES = "notes"
    CHATGPT = "chatgpt"
    CLAUDE = "claude"
    TELEGRAM = "telegram"
    SKILLS = "skills"
    HERMES = "hermes"
    OPENCLAW = "openclaw"
    EKO = "eko"
    GENERATIVE_AGENTS = "generative-agents"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
