"""Proof of life, the bridge and the escape pod."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager

from habitat.agent.context import Agent, Society
from habitat.agent.serving import background
from habitat.agent.tool import Tool
from habitat.errors import BadInput
from habitat.feature import Feature
from habitat.home.hooks import AfterRestore, InUnconnectedFork
from habitat.records.life import LIFE
from habitat.settings.load import Config
from society.features.federation import checks, tables
from society.features.federation.baseline import BASELINE
from society.features.federation.bridge import neighbours, news
from society.features.federation.escape import deposits, lease
from society.features.federation.proof import signatures, signer
from society.features.federation.settings import BRIDGE, POD, PROOF
from society.homes.pod.vouch import PodSignatures


def _concerns(agent: Agent) -> bool:
    return agent.settings[PROOF].enabled or bool(agent.society.config.file[BRIDGE].peers)


def _tools(agent: Agent) -> Iterator[Tool]:
    yield from neighbours.tools(agent)
    yield from signer.tools(agent)


@asynccontextmanager
async def _service(society: Society) -> AsyncIterator[None]:
    """A lease binds its agent even if the bridge is taken out of society.toml, or is not live."""
    config = society.config
    has_leases = any(
        settings[POD].kept_by or LIFE.get(society.store, name).lease
        for name, settings in config.agents.items()
    )
    async with AsyncExitStack() as stack:
        if society.is_live and config.file[BRIDGE].peers:
            from society.features.federation import link

            if problems := list(checks.weak_secrets(config, society.secrets)):
                raise BadInput("\n".join(problems))
            await stack.enter_async_context(link.opened(society))
        if has_leases and not society.virtual:
            lease.hold_the_lapsed(society)
            tasks = await stack.enter_async_context(background())
            tasks.start_soon(lease.keep_watch, society)
        yield


def _listens(config: Config) -> Iterator[tuple[str, str, int]]:
    if (table := config.file[BRIDGE]).peers:
        yield "bridge.port", table.host, table.port


FEATURE = Feature(
    name="federation",
    settings=(PROOF, POD, BRIDGE),
    tables=tables.TABLES,
    serves=_concerns,
    sections=(neighbours.SECTION, signer.SECTION),
    tools=_tools,
    jobs=(signer.JOB,),
    service=_service,
    connects=lambda config: bool(config.file[BRIDGE].peers),
    inputs={news.INPUT: news.take_in, **lease.HANDLERS},
    validate=checks.validate,
    diagnose=checks.diagnose,
    baseline=BASELINE,
    provides=(
        AfterRestore(deposits.give_up_all),
        InUnconnectedFork(lease.end_all),
        PodSignatures(signatures.for_pod, signatures.keep),
    ),
    listens=_listens,
)
