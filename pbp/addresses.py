"""IP addresses, as proxies and hosts write them."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_WRAPPED = re.compile(r"\[([^\]]+)\](?::\d+)?|([\d.]+):\d+")


def parse(text: str) -> Address | None:
    """It may have quotes, brackets, a port or a zone, or be IPv4 in IPv6's form."""
    bare = text.strip().strip('"')
    if wrapped := _WRAPPED.fullmatch(bare):
        bare = wrapped[1] or wrapped[2]
    try:
        found = ip_address(bare.partition("%")[0])
    except ValueError:
        return None
    return (found.ipv4_mapped or found) if isinstance(found, IPv6Address) else found
