"""A home's page served from this process, and asked over real HTTP."""

from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
from anyio.from_thread import start_blocking_portal

from society.observatory import keys, server
from society.observatory.site import Site


@dataclass
class Served:
    site: Site
    port: int
    client: httpx2.Client
    """With no token of its own."""

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def link(self, place="", *, guest=False):
        """`place` is what follows the #, such as /agent?agent=Ada."""
        token = self.site.keys.guest if guest else self.site.keys.operator
        return f"{self.url}/?token={token}#{place}"

    def get(self, path, status=200, /, **params):
        answer = self.client.get(f"/api/{path}", params=params, headers=self._bearer)
        assert answer.status_code == status, answer.text
        return answer.json()

    def post(self, path, status=200, /, **form):
        answer = self.client.post(f"/api/{path}", json=form, headers=self._bearer)
        assert answer.status_code == status, answer.text
        return answer.json()

    @property
    def _bearer(self):
        return {"Authorization": f"Bearer {self.site.keys.operator}"}


@contextmanager
def serving(home, *, port=0, read_only=False, tokens=None, names=()):
    with server.listen("127.0.0.1", port) as listener, start_blocking_portal() as portal:
        port = listener.getsockname()[1]
        tokens = tokens or keys.fresh()
        site = server.site_at(listener, home, tokens, read_only=read_only, names=names)
        task = portal.start_task_soon(server.serve, site, listener)
        address = f"http://127.0.0.1:{port}"
        try:
            with httpx2.Client(
                base_url=address, timeout=60, trust_env=False, verify=False
            ) as client:
                yield Served(site, port, client)
        finally:
            task.cancel()
