"""The `[earning]` table."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from actors.time import DAY
from habitat.settings.table import Money, Setting, Span, Table


def currency(typed: str) -> str:
    if not re.fullmatch("[A-Z]{3}", code := typed.strip().upper()):
        raise ValueError('is not the code of a currency, such as "EUR".')
    return code


class EarningConfig(Table):
    bounties: bool = False
    """Whether an agent sees, claims and posts bounties."""
    bounty_lasts: Span = 7 * DAY
    """How long a bounty stays open before its reward goes back."""
    rates: dict[Annotated[str, AfterValidator(currency)], Annotated[Money, Field(gt=0)]] = Field(
        default_factory=dict
    )
    """Dollars for one unit of each other currency: `{ EUR = "1.08" }`. No other is credited."""
    largest_payment: Money = 1_000_000_000
    """A payment above this is reported and not credited."""


EARNING = Setting[EarningConfig](
    "earning", EarningConfig, meaning="Payments and bounties.", page="earning"
)
