"""Keeps downloads away from private networks.

The check is made on the socket that is about to connect, so no redirect, DNS answer or odd spelling gets past it.
"""

import socket
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # early releases of Python 3.11 call most of these global


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        carried = ip_address(address.packed[12:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        return is_public(str(carried)) if carried else address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


class PrivateAddressError(OSError):
    """An `OSError`, so that a host's other addresses are still tried."""


def public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """A socket factory for aiohttp."""
    family, kind, protocol, _, (address, *_) = address_info
    if not is_public(address):
        raise PrivateAddressError("private address")
    return socket.socket(family, kind, protocol)
