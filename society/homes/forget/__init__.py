"""Removing a topic from a fork: finding its mentions, a control of equal size, and the removal."""

from society.homes.forget.listing import Mention, dumps, loads
from society.homes.forget.proposal import FINDERS, Proposal, propose, sham, traces

__all__ = ["FINDERS", "Mention", "Proposal", "dumps", "loads", "propose", "sham", "traces"]
