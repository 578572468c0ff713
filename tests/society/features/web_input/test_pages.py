"""Reading a page. Only a test's own server is ever asked; other addresses meet pure functions."""

import gzip
import ssl
from datetime import UTC, datetime

import anyio
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from actors.real_clock import RealClock
from habitat.errors import BadInput
from habitat.home import homes
from society.features.web_input import fetch, markup
from society.features.web_input.addresses import is_granted, may_connect
from society.features.web_input.settings import WebConfig
from society.lab.replay.replaying import replay
from tests.homes import prompts, run, small_home, table
from tests.servers.web import Page, Site, redirect
from tests.strangers import acting, results


def get(site, path, **rules):
    rules = WebConfig(**{"hosts": [site.host], "private": ["127.0.0.1"], **rules})
    return anyio.run(fetch.get, path if "//" in path else site.url + path, rules, RealClock())


def test_only_public_addresses_and_granted_ranges_may_be_reached():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9
        224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1
        64:ff9b::a01:203 2002:a01:203:: 2001::1"""
    assert [address for address in private.split() if may_connect(address, ())] == []
    assert all(may_connect(each, ()) for each in ("93.184.215.14", "2606:2800::1"))
    assert may_connect("::ffff:10.1.2.3", ["10.1.0.0/16"])
    assert not may_connect("10.2.0.1", ["10.1.0.0/16"])


def test_a_grant_is_for_its_own_host_and_port():
    grants = WebConfig(hosts=["https://Example.org/", "*.wiki.test", "bücher.test:8080"]).hosts
    granted = [("example.org.", 443), ("en.wiki.test", 80), ("xn--bcher-kva.test", 8080)]
    others = [("example.org", 22), ("example.org.evil.test", 443), ("evilwiki.test", 443)]
    assert [each for each in (*granted, *others) if is_granted(*each, grants)] == granted
    assert [port for port in (443, 8080) if is_granted("any.test", port, ["*"])] == [443]


def test_a_private_address_is_refused_unless_granted(site):
    site.pages["/"] = Page("Hello.")
    with pytest.raises(fetch.NotGranted, match="private address"):
        get(site, "/", private=[])
    assert site.requests == []
    assert get(site, "/").body == b"Hello."


def test_a_redirect_is_checked_as_the_first_address_was(site, monkeypatch):
    with Site() as inner:
        site.pages = {"/out": redirect(inner.url), "/loop": redirect("/loop")}
        site.pages |= {"/file": redirect("file:///x"), "/in": redirect("/a"), "/a": Page("Here.")}
        assert get(site, "/in").body == b"Here."
        for path, told in (
            ("/out", "not at a granted"),
            ("/file", "Only http"),
            ("/loop", "5 times"),
        ):
            with pytest.raises(fetch.Unread, match=told):
                get(site, path)

        # Both hosts are granted, and only the first one's address passes for public.
        verdicts = iter([True])
        judge = lambda *given: next(verdicts, False) or may_connect(*given)  # noqa: E731
        monkeypatch.setattr("society.features.web_input.addresses.may_connect", judge)
        with pytest.raises(fetch.NotGranted, match="private address"):
            get(site, "/out", hosts=[site.host, inner.host], private=[])
        assert (site.requests[-1][0], inner.requests) == ("/out", [])


def test_a_name_is_looked_up_once_and_that_address_is_asked(site, monkeypatch):
    async def resolve(host, port):
        looked_up.append(host)
        return ["127.0.0.1"]

    looked_up, host = [], f"localhost:{site.server_port}"
    monkeypatch.setattr(fetch, "resolve", resolve)
    site.pages["/"] = Page("Hello.")
    assert get(site, f"http://{host}/", hosts=[host]).host == "localhost"
    assert (looked_up, site.requests[0][2]["host"]) == (["localhost"], host)


def certify(host, path):
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string(f"CN={host}")
    years = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, None)
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(private + certificate.public_bytes(Encoding.PEM))
    return path


def test_a_certificate_must_be_trusted_and_for_the_name_that_was_asked(tmp_path, monkeypatch):
    async def resolve(host, port):
        return ["127.0.0.1"]

    def get_by(name):
        host = f"{name}:{site.server_port}"
        return get(site, f"https://{host}/", hosts=[host])

    monkeypatch.setattr(fetch, "resolve", resolve)
    site, server = Site(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(pem := certify("localhost", tmp_path / "site.pem"))
    site.socket = server.wrap_socket(site.socket, server_side=True)
    site.pages["/"] = Page("Hello.", headers={"content-length": "6"})
    with site:
        with pytest.raises(fetch.Unread, match="certificate is not valid"):
            get_by("localhost")
        monkeypatch.setattr(fetch, "tls", lambda: ssl.create_default_context(cafile=pem))
        assert get_by("localhost").body == b"Hello."
        with pytest.raises(fetch.Unread, match="certificate is not valid"):
            get_by("127.0.0.1")


def zipped(data):
    return Page(data, headers={"content-encoding": "gzip"})


@pytest.mark.parametrize(
    ("page", "told"),
    [
        (Page("x" * 5_001, stalls=True), "larger than the limit of 5,000"),
        (zipped(gzip.compress(bytes(1_000_000))), "larger than the limit"),
        (zipped(gzip.compress(b"Hello.")[:-9]), "cut short"),
        (zipped(b"Hello."), "exchange failed"),
        (Page("Hello.", status=500), "status 500"),
    ],
)
def test_what_is_too_large_or_broken_is_refused(site, page, told):
    site.pages["/"] = page
    with pytest.raises(fetch.Unread, match=told):
        get(site, "/", max_bytes=5_000)


def test_a_page_that_never_ends_is_given_up(site):
    site.pages["/"] = Page("Hel", stalls=True)
    with pytest.raises(fetch.Unread, match="No whole answer"):
        get(site, "/", timeout="0.2s")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Bees</h1><p>They\n hum &amp; sting.<ul><li>One", "# Bees\nThey hum & sting.\n- One"),
        ('<a href="/b">B</a> <a href="javascript:x">C</a>', "B (https://a.test/b) C"),
        ("A<script>x</script><!-- x --><div hidden><div>x</div>x</div>B", "AB"),
        ('A<p style="display: none">x</p><p>B', "A\nB"),
        ("<p hidden>x<p>B", "B"),
        ("<ul><li hidden>x</ul>B", "B"),
        ("A<img hidden>B", "AB"),
        ("1 < 2 <![x[ y", "1 < 2"),
        ("<b hidden><p>x</p></b>B<a hidden><table><tr><td>x</table></a>", "B"),
        ('<i><div style="VISIBILITY:hidden"></i>x<p hidden>x</div>B', "B"),
        ("<html hidden><p>x", ""),
        ("<body hidden><p>x", ""),
        ("<noscript><p>x</p></noscript><template>x</template><svg><text>x</text></svg>B", "B"),
        ("<title>T</title><pre>a\n<b>b\nc</b></pre>un<b>tie</b>d\0", "T\na\nb\nc\nuntied"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "| a | b\n| c"),
        ("<p style>A<a href>B</a>&#" + "9" * 5_000 + ";", "AB\ufffd"),
    ],
)
def test_a_page_becomes_the_text_that_a_person_would_see(html, text):
    assert markup.as_texts([html], "https://a.test/") == [text]


def test_a_page_that_would_take_gigabytes_to_parse_is_refused():
    reopened = "<p>" + "".join(f"<b id={n}>" for n in range(5_000)) + "<p>x" * 5_000
    with pytest.raises(fetch.Unread, match="within the limits"):
        markup.as_texts([reopened])


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("café".encode("utf-16"), "text/html; charset=utf-8"),
        ("café".encode("cp1252"), "text/html; charset=iso-8859-1"),
        ("café".encode("mac-roman"), "text/html; charset=macintosh"),
        ("café".encode(), "text/html; charset=hex"),
        ("café".encode(), "application/json"),
    ],
)
def test_a_page_is_read_in_its_own_encoding(body, kind):
    assert markup.decoded(body, kind) == "café"


@pytest.mark.parametrize(
    ("page", "encoding"), [("<p>café</p>", "cp1252"), ("<meta charset=koi8-r>мир", "koi8-r")]
)
def test_a_page_whose_header_names_no_encoding_is_read_as_a_browser_would(page, encoding):
    assert markup.decoded(page.encode(encoding), "text/html") == page


def test_an_agent_reads_a_granted_page_as_a_quotation_and_a_replay_needs_no_web(tmp_path, site):
    site.pages["/bees"] = Page('<h1>Bees</h1>They "hum".')
    site.pages["/logo"] = Page(b"\x89PNG", headers={"content-type": "image/png"})
    home, seen = small_home(tmp_path, agents=["Ada"], more=site.grant), []
    urls = (f"{site.host}/bees", f"{site.url}/logo", f"ftp://{site.host}/", "item 7")
    script = acting(*(("read_web", {"url": url}) for url in urls))
    run(home, "1m", lambda request: seen.append(request) or script(request))
    told = [result.text for request in seen for turn in request.turns for result in turn.results]
    assert told[0].startswith('From web:127.0.0.1: "# Bees\\nThey \\"hum\\"."')
    causes = ("not text", "Only http", "no item 7")
    assert all(cause in text for cause, text in zip(causes, told[1:4], strict=True))
    assert replay(home).difference is None
    assert len(site.requests) == 2

    homes.submit(
        home,
        "trust",
        {"agents": ["Ada"], "contact": "web:127.0.0.1", "level": "blocked", "why": ""},
    )
    run(home, "3h", acting(("read_web", {"url": urls[0]})))
    assert results(home, "read_web")[-1] == "The page is at a host that is blocked."


def test_what_is_not_switched_on_leaves_no_trace_in_a_prompt(tmp_path):
    run(home := small_home(tmp_path), "1m")
    [request] = [row["request"] for row in table(home, "transcripts", agent="Ada", process="wake")]
    everything = f"{request['tools']} {prompts(home, 'Ada')}".lower()
    traces = ("read_web", "feed", "publish", "bount", "stranger", "earned", "vouch", "bridge")
    assert [word for word in traces if word in everything] == []
    assert not (home / "sites").exists()


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ('[web]\nhosts = ["example.org/news"]', "is not a host"),
        ('[web]\nprivate = ["localhost"]', "not an IP address"),
        ('[feeds.a]\nurl = "example.org"', "is not an address"),
        ('[feeds.a]\nurl = "http://example.org:99999/"', "port"),
        ('[feeds.a]\nurl = "https://me:pw@example.org/"', "url_env"),
        ('[feeds.a]\nurl = "https://example.org/"\nevery = "1s"', "at least 1m"),
        ("[feeds.a]", "either url or url_env"),
        ('[feeds.a]\nurl_env = "A"\nagents = ["Adda"]', "Did you mean"),
        ('[webhooks.senders."a/b"]\nsecret_env = "A"', "needs a name"),
    ],
)
def test_a_wrong_config_is_refused_with_its_cause(tmp_path, more, told):
    with pytest.raises(BadInput, match=told):
        homes.load_config(small_home(tmp_path, more=more))
