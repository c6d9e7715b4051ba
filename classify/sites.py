"""Which site an address belongs to."""

from collections.abc import Callable
from functools import cache, lru_cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit


def site_of(url: str) -> str:
    """The registered domain; host:port for an IP address or a single-label host; "" for no address at all."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url or url.startswith("//") else f"//{url}")
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return ""
    if not host:
        return ""
    if domain := _registered_domain(host):
        return domain
    host = f"[{host}]" if ":" in host else host
    return host if port in (None, {"http": 80, "https": 443}.get(parts.scheme)) else f"{host}:{port}"


@lru_cache(maxsize=4096)
def _registered_domain(host: str) -> str:
    if "." not in host or _is_ip_address(host):
        return ""
    return _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract

    # The copy of the public suffix list that comes with the library: no download, no cache folder.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
