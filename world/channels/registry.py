"""Kinds of channel by name: Discord, and those that other packages add as entry points."""

from importlib.metadata import EntryPoint

from world import plugins
from world.channels.protocol import Channel, ChannelSetting, Refused

GROUP = "society.channels"
DISCORD = "discord"
_OUR_OWN = {DISCORD: "world.channels.discord.channel:Discord"}


def names() -> list[str]:
    return sorted(plugins.by_name(GROUP, _OUR_OWN))


def of_others(kind: str) -> list[EntryPoint]:
    return plugins.of_others(GROUP, _OUR_OWN, kind)


def load(kind: str, setting: ChannelSetting) -> Channel:
    entry = plugins.by_name(GROUP, _OUR_OWN)[kind]
    try:
        make = entry.load()
    except (ImportError, AttributeError) as error:
        raise Refused(f"{entry.value} cannot be loaded: {error}. Reinstall its package.") from error
    channel: Channel = make(setting)
    return channel
