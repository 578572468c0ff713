"""What comes from other machines: pages, feeds, webhooks, payments, providers' errors and pods."""

import html
import json

import pytest
from hypothesis import strategies as st

from actors.time import MINUTE
from habitat.model.protocol import Fault
from society.features.federation.bridge.wire import Pass, Wire
from society.features.web_input import feeds, fetch, html_text, markup, notices, signatures
from society.models import faults
from tests.fuzz.damage import damaged, fuzz, json_like, noise, read_or_refused

NOW = 1_774_598_400_000_000
PAGE = (
    '<!DOCTYPE html><meta charset="utf-8"><title>Wells</title><script>x</script><h1>Dry &amp; deep'
    '</h1><ul><li><a href="//example.org:80/a?b#c">Dig</a></ul><pre> a\n b</pre><![CDATA[x]]>'
)
RSS = (
    '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><item><title>Dry</title>'
    "<link>https://example.org/1</link><pubDate>Fri, 27 Mar 2026 08:00:00 GMT</pubDate>"
    "<description>&lt;p&gt;Dig &#38; hope.&lt;/p&gt;</description></item></channel></rss>"
)
ATOM = (
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Dry</title><link href="/1"/>'
    '<updated>2026-03-27T08:00:00Z</updated><content type="html">Dig.</content></entry></feed>'
)
SALE = {"id": "p1", "type": "payment", "amount": "5.00", "currency": "usd", "agent": "Ada"}
CHARGE = {"id": "pi_1", "currency": "eur", "amount_received": 500, "metadata": {"agent": "Ada"}}
STRIPE = {"type": "payment_intent.succeeded", "livemode": True, "data": {"object": CHARGE}}
ERROR = {"error": {"code": "x", "message": "Try again in 2.5s.", "details": [{"retryDelay": "3s"}]}}
SCHEMES = st.sampled_from(("stripe", "standard"))


@fuzz(damaged(PAGE), damaged("text/html; charset=utf-8", "text/html;charset=idna", "text/html"))
def test_a_page(page, content_type):
    with read_or_refused(()):
        text = html_text.as_text(
            markup.decoded(page.encode(), content_type), "https://example.org/"
        )
        assert text.encode().decode() == text


@fuzz(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1))
def test_escaped_words_come_back_from_a_page(word):
    assert html_text.as_text(f"<p>{html.escape(word)}</p>") == word


@fuzz(damaged(RSS, ATOM))
def test_a_feed(text):
    fetched = fetch.Fetched("https://example.org/feed", "example.org", 200, {}, text.encode())
    with read_or_refused():
        for entry in feeds.entries_of(fetched):
            assert all(isinstance(value, str) for value in entry.values())


@fuzz(SCHEMES, st.binary(), st.data())
def test_a_signature_holds_for_its_own_body_alone(scheme, body, data):
    headers = signatures.sign(scheme, b"key", body, "delivery", NOW)
    right = signatures.verify(scheme, b"key", body, headers, NOW, MINUTE)
    with pytest.raises(signatures.Forged):
        signatures.verify(scheme, b"key", body + b" ", headers, NOW, MINUTE)
    name = data.draw(st.sampled_from(list(headers)))
    headers[name] = data.draw(damaged(headers[name]))
    with read_or_refused(signatures.Forged):
        assert signatures.verify(scheme, b"key", body, headers, NOW, MINUTE) == right


@fuzz(
    st.tuples(st.just("generic"), json_like(SALE)) | st.tuples(st.just("stripe"), json_like(STRIPE))
)
def test_a_payment(event):
    form, body = event
    with read_or_refused():
        notice = notices.read(form, json.dumps(body))
        assert notice is None or 0 < notice.amount < 2**63


@fuzz(
    st.sampled_from((400, 401, 404, 429, 500, 529)),
    st.dictionaries(
        st.sampled_from(("retry-after", "retry-after-ms")),
        damaged("2", "Fri, 27 Mar 2026 08:00:30 GMT"),
    ),
    json_like(ERROR).map(json.dumps) | noise,
)
def test_a_providers_error(status, headers, body):
    with read_or_refused(()):
        error = faults.classify(status, headers, body, NOW)
        assert error.fault in Fault
        assert 0 <= (error.retry_after or 0) < 2**62


WIRE = Wire("a shared secret", "north", "south")
PASS, BODY = WIRE.seal_request("/journal", "0" * 32, b"{}")


@fuzz(damaged(str(PASS)))
def test_a_changed_pass_opens_no_bridge(header):
    shown = Pass.parse(header)
    if shown and WIRE.admits(shown, "/journal", len(BODY)):
        assert (shown.ticket, shown.mac) == (PASS.ticket, PASS.mac)
