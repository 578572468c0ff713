"""The `[earning]` table."""

from typing import Annotated

from pydantic import AfterValidator, Field

from actors.time import DAY
from habitat.settings.table import Money, Setting, Span, Table
from society.features.web_input.notices import currency_code


class EarningConfig(Table):
    bounties: bool = False
    """Whether an agent sees, claims and posts bounties."""
    bounty_lasts: Span = 7 * DAY
    """How long a bounty stays open before its reward goes back."""
    rates: dict[Annotated[str, AfterValidator(currency_code)], Annotated[Money, Field(gt=0)]] = (
        Field(default_factory=dict)
    )
    """Dollars for one unit of each other currency: `{ EUR = "1.08" }`. No other is credited."""
    largest_payment: Money = 1_000_000_000
    """A payment above this is reported and not credited."""


EARNING = Setting[EarningConfig](
    "earning", EarningConfig, meaning="Payments and bounties.", page="earning"
)
