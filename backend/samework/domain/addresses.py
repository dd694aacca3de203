"""Network addresses."""

from ipaddress import IPv6Address, ip_address


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return ((address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address).is_loopback
