"""Long texts, cut into pages that the model asks for one at a time and knows the cost of."""

from habitat.agent.draft import Draft
from habitat.errors import BadInput
from habitat.model.price import Usage
from habitat.money.ledger import dollars
from habitat.sources import SOCIETY
from habitat.text import estimate_tokens, head, quote

TOOL = "read_page"


def cut(draft: Draft, text: str, origin: str) -> list[str]:
    """At line ends where it can be. Anyone's text but the machinery's is quoted, page by page."""
    tokens = draft.agent.settings.wake.page_tokens or draft.engine.prompt_tokens // 4
    pages, start = [], 0
    while start < len(text):
        page = head(text[start : start + 3 * tokens], tokens)
        if start + len(page) < len(text) and (line_end := page.rfind("\n")) > len(page) // 2:
            page = page[: line_end + 1]
        pages.append(page)
        start += len(page)
    return [
        page if origin == SOCIETY else f"From {origin}: {quote(page)}" for page in pages or [""]
    ]


def keep(draft: Draft, pages: list[str]) -> int:
    """For the rest of this wake. Returns the number by which the model asks for them."""
    draft.pages.append(pages)
    return len(draft.pages)


def read(draft: Draft, result: int, page: int) -> str:
    if not (1 <= result <= len(draft.pages) and 1 <= page <= len(draft.pages[result - 1])):
        raise BadInput(f"This wake has no result {result} with a page {page}.")
    pages = draft.pages[result - 1]
    place = f"Page {page} of {len(pages)} of result {result}."
    if page < len(pages):
        rest = cost(draft, sum(map(estimate_tokens, pages[page:])))
        place += f" {TOOL} gives the rest, for {rest}."
    return f"{pages[page - 1]}\n[{place}]"


def cost(draft: Draft, tokens: int) -> str:
    price = draft.engine.price_at(draft.agent.society.wall.now())
    return f"about {tokens:,} tokens, {dollars(price.cost_micro_usd(Usage(tokens, 0)))}"
