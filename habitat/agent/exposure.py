"""What one wake has read of strangers, and the quiet wake that is shown none of it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from habitat.agent import contacts, quoting
from habitat.agent.context import Agent
from habitat.records import distrust as trust
from habitat.records import percepts
from habitat.records.distrust import Distrust, DistrustKind
from habitat.settings.trust import Level
from habitat.sources import is_outside
from habitat.store.db import Txn

SECOND_THOUGHT = "second thought"
"""The kind of percept that a held act leaves. The wake that finds one is quiet."""

_PLAY = "play"
_NO_CONTACTS = ("mcp:", "import:", "reading:")
_KEPT_CHARACTERS = 2_000
_TEXTS_COMPARED = 50


def distrust_of(agent: Agent) -> Distrust:
    def trusts(contact: str) -> bool:
        return contacts.level_of(agent, contact) is Level.TRUSTED

    return Distrust(agent.store, agent.name, trusts, agent.settings.trust.strict)


def is_distrusted(agent: Agent, sources: Iterable[str]) -> bool:
    """Whether a change to a self that is drawn from these must go to the operator."""
    return agent.settings.trust.guard and bool(distrust_of(agent).behind(sources))


class Exposure:
    def __init__(self, agent: Agent, wake: int, trigger: str) -> None:
        self._agent = agent
        self._wake = wake
        self._trigger = trigger
        self._heard: list[tuple[str, str]] = []
        self.stranger = ""
        """The first that anything in this wake has led to."""
        self.speakers: dict[str, None] = {}
        """The contacts from whom it has news."""
        if trigger == _PLAY or not self.is_possible:
            self.second_thoughts, self.is_quiet = [], False
        if trigger == _PLAY:
            self.resume()

    @property
    def is_possible(self) -> bool:
        """False while no text in the home can lead to a stranger but by its own origin."""
        return bool(trust.latest_stranger(self._agent.store))

    @cached_property
    def is_quiet(self) -> bool:
        return any(map(self._is_undecided, self.second_thoughts))

    @cached_property
    def second_thoughts(self) -> list[percepts.Percept]:
        return percepts.waiting(self._agent.store, self._agent.name, SECOND_THOUGHT, -1)

    @property
    def may_be_followed_by_quiet(self) -> bool:
        """Quiet wakes in a row would cost money, and shut everyone out."""
        return not self.is_quiet and self._trigger != _PLAY

    def _is_undecided(self, thought: percepts.Percept) -> bool:
        petitions = (s.partition(":")[2] for s in thought.sources if s.startswith("petition:"))
        select = "SELECT ended IS NULL FROM petitions WHERE id = ?"
        return all(self._agent.store.value(select, number) for number in petitions)

    @cached_property
    def distrust(self) -> Distrust:
        return distrust_of(self._agent)

    def hides(self, origin: str = "", rests_on: Sequence[str] = ()) -> bool:
        return self.is_quiet and bool(self.distrust.of_text(origin, rests_on))

    def admits(
        self, text: str, origin: str = "", rests_on: Sequence[str] = (), *, is_news: bool = False
    ) -> bool:
        """Whether the model may be shown a text. If so, it counts as read."""
        if self.hides(origin, rests_on):
            return False
        self.read(text, origin, rests_on, is_news=is_news)
        return True

    def read(
        self, text: str, origin: str = "", rests_on: Sequence[str] = (), *, is_news: bool = False
    ) -> None:
        if is_outside(origin) and not self.distrust.trusts(origin):
            self._heard.append((origin, text))
            self._expose(DistrustKind.HEARD, origin, text[:_KEPT_CHARACTERS] if is_news else None)
        elif not self.stranger and rests_on and self.is_possible:
            self._expose(DistrustKind.DERIVED, self.distrust.of_text("", rests_on))

    def meet(self, contact: str, sources: Sequence[str] = ()) -> bool:
        """For news from beyond the home. False if the agent has blocked who sent it."""
        agent, store = self._agent, self._agent.store
        if contact.startswith(_NO_CONTACTS):
            return True
        if contacts.find(store, agent.name, contact) is None:
            said = next((s.partition(":")[2] for s in sources if s.startswith("message:")), 0)
            channel = store.value("SELECT channel FROM messages WHERE id = ?", said)
            store.transact(contacts.meet, agent, contact, channel or "")
        if is_heard := contacts.level_of(agent, contact) is not Level.BLOCKED:
            self.speakers[contact] = None
        return is_heard

    def resume(self) -> None:
        """For one conversation over many wakes, as at play: any stranger may have got into it."""
        if not self.stranger:
            self._expose(DistrustKind.DERIVED, trust.latest_stranger(self._agent.store))

    def pass_on(self, txn: Txn, origin: str) -> None:
        """For news that joins such a conversation as this wake ends."""
        if is_outside(origin) and not self.distrust.trusts(origin):
            trust.expose(txn, self._agent.name, DistrustKind.HEARD, origin, wake=self._wake)

    def overhear(self, speaker: str) -> None:
        """For a peer's words of which nothing else is known."""
        if not self.stranger and self.is_possible:
            self._expose(DistrustKind.DERIVED, trust.read_by(self._agent.store, speaker))

    def check_entry(self, text: str) -> None:
        """An entry that repeats a stranger's words is shown and remembered as theirs."""
        if self.stranger:
            heard = [*self._heard, *trust.lately_heard(self._agent.store, _TEXTS_COMPARED)]
            self._expose(DistrustKind.QUOTED, quoting.quoted_in(text, heard))

    def _expose(self, kind: DistrustKind, stranger: str, text: str | None = None) -> None:
        if stranger:
            agent = self._agent
            agent.store.transact(
                trust.expose, agent.name, kind, stranger, wake=self._wake, text=text
            )
            self.stranger = self.stranger or stranger
