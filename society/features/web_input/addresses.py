"""Which hosts and addresses may be reached. Nothing here touches the network."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_USUAL_PORTS = (80, 443)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_NOT_PUBLIC = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16", "2001::/23", "3fff::/20"))
)
"""Some releases of Python take these for global. The third is a cloud's address for its hosts."""


def is_granted(host: str, port: int | None, grants: Iterable[str]) -> bool:
    """`host` is in ASCII. A grant that names no port is for 80 and 443."""
    host = f"[{host}]" if ":" in host else host.rstrip(".")
    for grant in grants:
        name, colon, number = grant.rpartition(":")
        if not (colon and number.isdecimal()):
            name, number = grant, ""
        ports = (int(number),) if number else _USUAL_PORTS
        is_named = name in ("*", host) or (name.startswith("*.") and host.endswith(name[1:]))
        if is_named and port in ports:
            return True
    return False


def may_connect(address: str, private: Iterable[str]) -> bool:
    """Whether it is on the public internet, or in one of the private ranges that are granted."""
    found = _unwrapped(ip_address(address))
    if any(found in ip_network(granted) for granted in private):
        return True
    if found.version == 6 and found not in _GLOBAL_UNICAST:
        return False
    return found.is_global and not found.is_multicast and not any(found in n for n in _NOT_PUBLIC)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address may stand for an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFF_FFFF)
    return address.ipv4_mapped or address.sixtofour or address
