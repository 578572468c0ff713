"""An act as a player words it, and what every kind of act is given to work with."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from world.errors import Refused
from world.protocol import Charge
from world.valley.land import Land
from world.valley.scene import MicroUsd, hint
from world.valley.state import ValleyPlayer

Deed: TypeAlias = Callable[[], str]
"""Carries out an act that has been found possible, and says what came of it."""


class Order(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True
    )

    creature: str | None = None
    room: str | None = None
    keeper: str | None = None
    item: str | None = None
    count: Annotated[int, Field(ge=1, le=1000)] = 1
    usd: MicroUsd | None = None
    offer: int | None = None

    @classmethod
    def of(cls, data: object) -> "Order":
        if not isinstance(data, Mapping | None):
            raise Refused("The details of an act are a JSON object.")
        given: dict[str, Any] = {k: v for k, v in (data or {}).items() if v not in (None, "")}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            key, problem = str(first["loc"][0] if first["loc"] else ""), first["msg"]
            if first["type"] == "extra_forbidden":
                raise Refused(
                    f"An act has no {key[:40]!r}. {hint(key, cls.model_fields)}"
                ) from None
            raise Refused(f"`{key}`: {problem.removeprefix('Value error, ')}.") from None


@dataclass(slots=True)
class Visit:
    """A keeper in the land, with the money that it has as its acts go on."""

    land: Land
    keeper: ValleyPlayer
    funds: int

    def earn(self, micro_usd: int, memo: str) -> None:
        self.funds += micro_usd
        self._charge("earning", micro_usd, memo)

    def pay(self, micro_usd: int, memo: str, to: str | None = None) -> None:
        self.funds -= micro_usd
        self._charge("fee" if to is None else "transfer", micro_usd, memo, to)

    def must_afford(self, micro_usd: int) -> None:
        if micro_usd > self.funds:
            raise Refused(f"That costs {usd(micro_usd)}, and you have {usd(self.funds)}.")

    def must_have(self, item: str, count: int) -> None:
        if (held := self.keeper.items.get(item, 0)) < count:
            raise Refused(f"That takes {count} {item}, and you have {held}.")

    def must_be_in(self, room: str) -> None:
        if (meant := named("room", room, self.land.scene.room)) != self.keeper.room:
            raise Refused(f"You are in {self.keeper.room}, not {meant}. Travel there first.")

    def _charge(
        self,
        kind: Literal["fee", "earning", "transfer"],
        micro_usd: int,
        memo: str,
        to: str | None = None,
    ) -> None:
        if micro_usd:
            self.land.outcome.charges.append(
                Charge(self.keeper.name, kind, micro_usd, f"valley: {memo}", to)
            )


def named(kind: str, given: str | None, known: Iterable[str]) -> str:
    """The one that is meant, in any letter case."""
    choices = {name.casefold(): name for name in known}
    if given is None:
        raise Refused(f"Say which `{kind}`. Choose from: {', '.join(choices.values())}.")
    if given.casefold() not in choices:
        raise Refused(f"There is no {kind} {given[:40]!r}. {hint(given, choices.values())}")
    return choices[given.casefold()]


def usd(micro_usd: int) -> str:
    dollars, micro = divmod(micro_usd, 1_000_000)
    return f"${dollars}.{f'{micro:06}'.rstrip('0'):0<2}"


def listed(items: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {item}" for item, count in items.items()) or "nothing"
