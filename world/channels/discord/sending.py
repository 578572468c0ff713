"""Sending one post: in parts, under its agent's name, and with nothing that has arrived already."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from typing import Any, NamedTuple, cast

import aiohttp
import discord

from actors.time import MINUTE, to_datetime
from world.channels.discord.bot import Bot
from world.channels.protocol import DIRECT, Outgoing, Refused, Speaker, Unreachable
from world.channels.splitting import size, split

LIMIT = 2_000
_NONCE_LENGTH = 25
_CLOCK_SKEW = 2 * MINUTE
_LOOKED_THROUGH = 1_000
_UNKNOWN_WEBHOOK = 10015


async def send(bot: Bot, speaker: Speaker | None, post: Outgoing) -> list[str]:
    room_id = None if post.room == DIRECT else _id_of(bot, post.room)
    where = bot.get_partial_messageable(int(post.thread or room_id or 0))
    hook = await bot.webhook(room_id) if room_id and speaker and bot.is_shared else None
    first, each = "", ""
    if hook is not None and post.reply_to:  # A webhook cannot reply, so it links.
        first = f"-# ↪ https://discord.com/channels/{hook.guild_id}/{where.id}/{post.reply_to}\n"
    elif hook is None and speaker and bot.is_shared:
        first = each = f"**{discord.utils.escape_markdown(speaker.name)}:**\n"
    bodies = split(post.text, LIMIT - size(first))
    parts = [(each if number else first) + body for number, body in enumerate(bodies)]

    sent = await _arrived(bot, where, parts, post)
    for number, part in list(enumerate(parts))[len(sent) :]:
        if hook is not None and speaker is not None:
            sent.append(await _as_persona(bot, hook, speaker, part, post))
        else:
            sent.append(await _as_bot(where, part, number, post))
    return [str(message_id) for message_id in sent]


def _id_of(bot: Bot, room: str) -> int:
    if room not in bot.setting.rooms:
        raise Refused(f"The room {room!r} is no longer in society.toml.")
    return int(bot.setting.rooms[room])


async def _arrived(
    bot: Bot, where: discord.PartialMessageable, parts: list[str], post: Outgoing
) -> list[int]:
    """A webhook takes no nonce, and Discord forgets one in minutes; so the room is the witness."""
    if post.tried is None:
        return []
    began = discord.utils.time_snowflake(to_datetime(post.tried - _CLOCK_SKEW))
    after = discord.Object(max(began, int(post.after or 0)))
    found: list[int] = []
    async for message in where.history(limit=_LOOKED_THROUGH, after=after, oldest_first=True):
        if bot.wrote(message) and message.content == parts[len(found)]:
            found.append(message.id)
            if len(found) == len(parts):
                break
    return found


class _SingleTry(NamedTuple):
    """A session that hides from discord.py the faults at which it would post again unchecked."""

    session: aiohttp.ClientSession

    @asynccontextmanager
    async def request(self, *arguments: Any, **options: Any) -> AsyncIterator[Any]:
        try:
            async with self.session.request(*arguments, **options) as response:
                if response.status >= 500:
                    raise Unreachable(f"Discord answered {response.status}.")
                yield response
        except OSError as error:
            raise Unreachable(f"Discord cannot be reached: {type(error).__name__}") from None


async def _as_persona(
    bot: Bot, hook: discord.Webhook, speaker: Speaker, part: str, post: Outgoing
) -> int:
    hook = copy(hook)
    hook.session = cast(aiohttp.ClientSession, _SingleTry(hook.session))
    try:
        message = await hook.send(
            part,
            username=speaker.name,
            avatar_url=speaker.avatar or discord.utils.MISSING,
            thread=discord.Object(int(post.thread)) if post.thread else discord.utils.MISSING,
            allowed_mentions=discord.AllowedMentions.none(),
            wait=True,
        )
    except discord.NotFound as error:
        if error.code != _UNKNOWN_WEBHOOK:
            raise
        bot.webhooks.pop(_id_of(bot, post.room))
        raise Unreachable("Someone deleted the webhook. Another will be made.") from None
    return message.id


async def _as_bot(where: discord.PartialMessageable, part: str, number: int, post: Outgoing) -> int:
    nonce = hashlib.sha256(f"{post.key}/{number}".encode()).hexdigest()[:_NONCE_LENGTH]
    if post.reply_to is None or number:
        return (await where.send(part, nonce=nonce)).id
    parent = discord.MessageReference(
        message_id=int(post.reply_to), channel_id=where.id, fail_if_not_exists=False
    )
    return (await where.send(part, nonce=nonce, reference=parent)).id
