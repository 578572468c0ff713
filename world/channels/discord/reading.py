"""Handing a bot's messages to the host: first what it missed, then what comes, each in order.

A mark says how far a room, thread or conversation has been read. It moves with the message that
it names, and no live message is looked at until the gap before it has been read.
"""

import re
from collections.abc import Sequence

import discord

from actors.time import to_datetime, to_instant
from world.channels.discord.bot import Bot
from world.channels.discord.errors import translated
from world.channels.protocol import DIRECT, OPERATORS, Host, Incoming, Refused

_SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
_CONVERSATIONS_KEPT = 50
_ARCHIVED_THREADS = 50
_PLAIN_NAME = re.compile(r"(?!all$)\w[\w-]{0,11}", re.IGNORECASE)
"""Any other could speak in the operator's voice, when the operator mentions its bearer."""


class Reader:
    def __init__(self, bot: Bot, bots: Sequence[Bot], host: Host) -> None:
        self._bot = bot
        self._bots = bots
        self._host = host
        self._conversations = f"conversations/{bot.user_id}"

    async def read(self) -> None:
        async for message in self._bot.arrivals:
            with translated(self._bot.whose):
                if message is None:
                    await self._bot.wait_until_ready()
                    await self._catch_up()
                elif message.guild is None:
                    await self._take_direct(message)
                else:
                    await self._take_from_a_server(message)

    async def _catch_up(self) -> None:
        bot, host = self._bot, self._host
        for room_id, name in bot.rooms.items():
            trouble = None
            try:
                with translated(bot.whose):
                    await self._catch_up_in(await bot.text_channel(room_id), name)
            except Refused as refusal:
                trouble = f"{bot.whose} cannot read the room {name!r}, {room_id}. {refusal}"
            host.report(f"room/{room_id}/{bot.user_id}", trouble)
        if DIRECT in bot.granted:
            now = discord.utils.time_snowflake(to_datetime(bot.setting.wall.now()))
            self._since(DIRECT, now)
            for conversation in (host.mark(self._conversations) or "").split():
                await self._read_conversation(int(conversation))

    async def _catch_up_in(self, room: discord.TextChannel, name: str) -> None:
        """What was said before the first connection is left alone."""
        if self._bot.is_shared and name != OPERATORS:
            await self._bot.webhook(room.id)  # To know its posts for our own.
        threads = list(room.threads)
        threads += await self._archived(room)
        latest = max([room.last_message_id or 0, *(each.last_message_id or 0 for each in threads)])
        since = self._since(str(room.id), latest)
        await self._read_on(room, name, since)
        for thread in sorted(threads, key=lambda thread: thread.id):
            if (thread.last_message_id or 0) > self._read_to(thread.id, since):
                await self._read_on(thread, name, since)

    async def _archived(self, room: discord.TextChannel) -> list[discord.Thread]:
        try:
            return [thread async for thread in room.archived_threads(limit=_ARCHIVED_THREADS)]
        except (discord.Forbidden, discord.NotFound):  # Reading the room itself will say why.
            return []

    async def _read_conversation(self, conversation: int) -> None:
        where = self._bot.get_partial_messageable(conversation, type=discord.ChannelType.private)
        try:
            await self._read_on(where, DIRECT, int(self._host.mark(f"since/{DIRECT}") or 0))
        except (discord.Forbidden, discord.NotFound):  # The person has left, or blocked the bot.
            return

    async def _read_on(
        self,
        where: discord.TextChannel | discord.Thread | discord.PartialMessageable,
        room: str,
        since: int,
    ) -> None:
        after = discord.Object(self._read_to(where.id, since))
        async for message in where.history(limit=None, after=after, oldest_first=True):
            self._take(message, room, where)

    async def _take_direct(self, message: discord.Message) -> None:
        if DIRECT not in self._bot.granted:
            return
        conversation = str(message.channel.id)
        known = (self._host.mark(self._conversations) or "").split()
        latest = [*(each for each in known if each != conversation), conversation]
        self._host.set_mark(self._conversations, " ".join(latest[-_CONVERSATIONS_KEPT:]))
        if conversation not in known:  # Discord lists none for a bot, so it may have begun earlier.
            await self._read_conversation(message.channel.id)
        self._take(message, DIRECT, message.channel)

    async def _take_from_a_server(self, message: discord.Message) -> None:
        where: object = message.channel
        if isinstance(where, discord.PartialMessageable):  # It came before its server's details.
            where = self._bot.get_channel(where.id) or await self._fetch(where.id)
        room_id = where.parent_id if isinstance(where, discord.Thread) else message.channel.id
        if room := self._bot.rooms.get(room_id):
            self._take(message, room, where)

    async def _fetch(self, channel_id: int) -> object:
        try:
            return await self._bot.fetch_channel(channel_id)
        except (discord.Forbidden, discord.NotFound):
            return None

    def _take(self, message: discord.Message, room: str, where: object) -> None:
        is_ours = any(bot.wrote(message) for bot in self._bots)
        if message.type in _SPOKEN and not is_ours and (text := _text_of(message)):
            self._host.receive(self._incoming(message, text, room, where))
        if message.id > self._read_to(message.channel.id, 0):
            self._host.set_mark(f"read/{message.channel.id}", str(message.id))

    def _incoming(self, message: discord.Message, text: str, room: str, where: object) -> Incoming:
        thread = where if isinstance(where, discord.Thread) else None
        called = {user.id for user in _users_in(message)}
        called |= {role.tags.bot_id or 0 for role in _roles_in(message) if role.tags}
        bots = [self._bot] if room == DIRECT else [b for b in self._bots if b.user_id in called]
        is_reply = message.type is discord.MessageType.reply and message.reference
        addressed: list[str] = []
        one_of: list[str] = []
        for bot in bots:
            behind = one_of if bot.is_shared or room == DIRECT else addressed
            behind += [speaker.agent for speaker in bot.speakers]
        return Incoming(
            key=str(message.id),
            room=room,
            author=str(message.author.id),
            name=message.author.display_name,
            text=text,
            time=to_instant(message.created_at),
            thread=str(message.channel.id) if thread or room == DIRECT else None,
            title=thread.name if thread else None,
            reply_to=str(is_reply.message_id) if is_reply else None,
            addressed=tuple(addressed),
            one_of=tuple(one_of),
            is_bot=message.author.bot or message.webhook_id is not None,
            is_forwarded=bool(message.message_snapshots),
        )

    def _since(self, where: str, otherwise: int) -> int:
        if (since := self._host.mark(f"since/{where}")) is None:
            self._host.set_mark(f"since/{where}", since := str(otherwise))
        return int(since)

    def _read_to(self, channel_id: int, since: int) -> int:
        return int(self._host.mark(f"read/{channel_id}") or since)


def _users_in(message: discord.Message) -> Sequence[discord.User | discord.Member]:
    """discord.py leaves the attribute unset if Discord leaves the field out."""
    return getattr(message, "mentions", ())


def _roles_in(message: discord.Message) -> Sequence[discord.Role]:
    return getattr(message, "role_mentions", ())


def _text_of(message: discord.Message) -> str:
    """Files are named, and not fetched. What a third party has named gets no room for an order."""
    text = message.content
    for user in _users_in(message):
        is_plain = _PLAIN_NAME.fullmatch(user.display_name)
        name = user.display_name if is_plain else f"discord:{user.id}"
        text = text.replace(f"<@{user.id}>", f"@{name}").replace(f"<@!{user.id}>", f"@{name}")
    for each in (*_roles_in(message), *message.channel_mentions):
        name = "thread" if isinstance(each, discord.Thread) else each.name
        text = text.replace(each.mention, f"{each.mention[1]}{name}")
    parts = [text, *_named_in(message)]
    if message.poll:
        answers = " | ".join(answer.text for answer in message.poll.answers)
        parts.append(f"[poll: {message.poll.question} Answers: {answers}]")
    for forward in message.message_snapshots:
        said = " ".join([forward.content, *_named_in(forward)]).strip()
        parts.append(f"[forwarded: {said}]" if said else "[forwarded, with no text]")
    return " ".join(parts).strip()


def _named_in(message: discord.Message | discord.MessageSnapshot) -> list[str]:
    files = [f"[file: {file.filename}]" for file in message.attachments]
    return files + [f"[sticker: {sticker.name}]" for sticker in message.stickers]
