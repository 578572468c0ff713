"""One account on Discord: its login, its connection, and the webhooks that it speaks through."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

import anyio
import discord
import yarl

from actors.time import SECOND
from world.channels.discord.errors import translated
from world.channels.protocol import OPERATORS, ChannelSetting, Host, Refused, Speaker, Unreachable

WEBHOOK_NAME = "Society"
_BETWEEN_IDENTIFIES = 5 * SECOND
_QUIET_AFTER_THE_LAST_SERVER = 0.5  # Seconds.
_TOO_MANY_WEBHOOKS = 30007


class Bot(discord.Client):
    def __init__(
        self, setting: ChannelSetting, token: str, speakers: Sequence[Speaker], *, is_first: bool
    ) -> None:
        """The first also serves the operator's room."""
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=_QUIET_AFTER_THE_LAST_SERVER,
        )
        self.setting = setting
        self.speakers = speakers
        self.is_shared = token == setting.token
        self.whose = "the bot" if self.is_shared else f"{speakers[0].agent}'s bot"
        self.granted = {room for speaker in speakers for room in speaker.rooms}
        self.rooms: Mapping[int, str] = {
            int(room_id): name
            for name, room_id in setting.rooms.items()
            if name in self.granted or (name == OPERATORS and is_first)
        }
        self.post_box, self.arrivals = anyio.create_memory_object_stream[discord.Message | None](
            float("inf")
        )
        """Messages as they came, with None wherever a new session began, and so a gap ended."""
        self.webhooks: dict[int, discord.Webhook | None] = {}
        self._token = token
        self._host: Host | None = None
        self._is_admitted = False

    @property
    def user_id(self) -> int:
        assert self.user is not None
        return self.user.id

    @asynccontextmanager
    async def logged_in(self) -> AsyncIterator["Bot"]:
        """Enough to send. It opens no session, so it does not count toward Discord's limit."""
        try:
            with translated(self.whose):
                if self.setting.url is not None:  # discord.py has one address for a whole process.
                    discord.http.Route.BASE = self.setting.url.rstrip("/")
                await self.login(self._token)
            yield self
        finally:
            self.post_box.close()
            self.arrivals.close()
            with anyio.CancelScope(shield=True):
                await self.close()

    async def stay_connected(self, host: Host) -> None:
        self._host = host
        await host.admit(str(self.user_id))
        self._is_admitted = True
        with translated(self.whose):
            if self.setting.url is not None:
                _, gateway, _ = await self.http.get_bot_gateway()
                discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
            await self.connect()
        raise Unreachable("Discord closed the connection.")

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        assert self._host is not None
        if not self._is_admitted:
            await self.setting.wall.sleep(_BETWEEN_IDENTIFIES)
            await self._host.admit(str(self.user_id))
        self._is_admitted = False

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """In place of handlers, which would each run in a task and could overtake one another."""
        if self._host is None or self.is_closed():
            return
        if event == "message":
            self.post_box.send_nowait(args[0])
        elif event in ("connect", "guild_join") or (event == "guild_available" and self.is_ready()):
            self.post_box.send_nowait(None)
        elif event in ("ready", "resumed", "disconnect"):
            self._host.set_online(event != "disconnect")

    async def text_channel(self, room_id: int) -> discord.TextChannel:
        room = self.get_channel(room_id) or await self.fetch_channel(room_id)
        if not isinstance(room, discord.TextChannel):
            raise Refused("It is not a text channel.")
        return room

    async def webhook(self, room_id: int) -> discord.Webhook | None:
        """Ours in that room, made if need be. None if the bot may not have one."""
        if room_id not in self.webhooks:
            room = await self.text_channel(room_id)
            try:
                ours = (h for h in await room.webhooks() if h.token and h.user == self.user)
                found = next(ours, None) or await room.create_webhook(name=WEBHOOK_NAME)
            except discord.HTTPException as error:
                if not isinstance(error, discord.Forbidden) and error.code != _TOO_MANY_WEBHOOKS:
                    raise
                found = None
            self.webhooks[room_id] = found
        return self.webhooks[room_id]

    def wrote(self, message: discord.Message) -> bool:
        if message.webhook_id is None:
            return message.author.id == self.user_id
        is_known = any(hook and hook.id == message.webhook_id for hook in self.webhooks.values())
        return is_known or message.application_id == self.application_id


def bots_for(setting: ChannelSetting) -> list[Bot]:
    """The shared one first, if there is one."""
    accounts: dict[str, list[Speaker]] = {setting.token: []} if setting.token else {}
    for speaker in setting.speakers:
        token = speaker.token or setting.token or ""
        if speaker.token in accounts:
            raise Refused(f"{speaker.agent}'s token is another bot's. Give each its own, or none.")
        accounts.setdefault(token, []).append(speaker)
    return [
        Bot(setting, token, speakers, is_first=not number)
        for number, (token, speakers) in enumerate(accounts.items())
    ]
