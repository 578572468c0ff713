"""Discord as a Channel: one bot whose webhooks wear each agent's name, or a bot each, or both."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack

import anyio
import discord

from world.channels.discord import sending
from world.channels.discord.bot import Bot, bots_for
from world.channels.discord.errors import NO_INTENT, quieten_logs, translated
from world.channels.discord.reading import Reader
from world.channels.protocol import OPERATORS, ChannelSetting, Host, Outgoing, Refused, Unreachable


class Discord:
    def __init__(self, setting: ChannelSetting) -> None:
        quieten_logs()
        self._setting = setting
        self._bots: Sequence[Bot] = ()
        """While they are logged in."""

    async def check(self) -> list[str]:
        problems = []
        for bot in bots_for(self._setting):
            async with bot.logged_in():
                problems += [problem async for problem in _problems(bot)]
        return problems

    async def listen(self, host: Host) -> None:
        async with AsyncExitStack() as stack:
            bots = [await stack.enter_async_context(b.logged_in()) for b in bots_for(self._setting)]
            self._bots = bots
            stack.callback(setattr, self, "_bots", ())
            try:
                async with anyio.create_task_group() as tasks:
                    for bot in bots:
                        tasks.start_soon(bot.stay_connected, host)
                        tasks.start_soon(Reader(bot, bots, host).read)
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None

    async def send(self, post: Outgoing) -> list[str]:
        if not self._bots:
            raise Unreachable("The bot is not logged in.")
        voices = {s.agent: (bot, s) for bot in self._bots for s in bot.speakers}
        if post.agent is not None and post.agent not in voices:
            raise Refused(f"{post.agent} is no longer granted this channel.")
        bot, speaker = (self._bots[0], None) if post.agent is None else voices[post.agent]
        # anyio cancels again at every await, which would leave discord.py's rate limiter locked.
        task = asyncio.create_task(sending.send(bot, speaker, post))
        try:
            with translated(bot.whose):
                return await asyncio.shield(task)
        finally:
            task.cancel()


async def _problems(bot: Bot) -> AsyncIterator[str]:
    whose, flags = bot.whose[0].upper() + bot.whose[1:], bot.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        yield NO_INTENT
    for room_id, name in bot.rooms.items():
        trouble = f"cannot see the room {name!r}. Check its id, and that the bot was invited."
        try:
            with translated(bot.whose):
                room = await bot.text_channel(room_id)
                if room.last_message_id and not [each async for each in room.history(limit=1)]:
                    yield f"{whose} finds {name!r} empty. Let it Read Message History, to catch up."
                trouble = f"could not check its permissions in {name!r}."
                if lacking := await _lacking(bot, room):
                    yield (
                        f"{whose} lacks {' and '.join(lacking)} in {name!r}, so its posts there "
                        "may be refused. Allow that in the channel's permissions."
                    )
                if bot.is_shared and name != OPERATORS:
                    trouble = (
                        f"lacks Manage Webhooks in {name!r}, so agents will post there as the bot, "
                        "with their names in front."
                    )
                    await room.webhooks()
        except Refused as refusal:
            yield f"{whose} {trouble} {refusal}"


async def _lacking(bot: Bot, room: discord.TextChannel) -> list[str]:
    """With no gateway connection, the room knows nothing of its server's roles until told."""
    room.guild = await bot.fetch_guild(room.guild.id, with_counts=False)
    allowed = room.permissions_for(await room.guild.fetch_member(bot.user_id))
    needed = {
        "Send Messages": allowed.send_messages,
        "Send Messages in Threads": allowed.send_messages_in_threads,
    }
    return [name for name, is_allowed in needed.items() if not is_allowed]
